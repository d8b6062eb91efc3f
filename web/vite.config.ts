import react from "@vitejs/plugin-react";
import { defineConfig } from "vite";

export default defineConfig({
  plugins: [react()],
  build: { target: ["es2022", "chrome111", "firefox115", "safari16.4"] },
  // `npm run dev` serves the pages from source, with the API of a server on the default address.
  server: { proxy: { "/api": "http://127.0.0.1:4318" } },
});
