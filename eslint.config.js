import js from "@eslint/js";
import reactHooks from "eslint-plugin-react-hooks";
import globals from "globals";
import typescript from "typescript-eslint";

export default typescript.config(
  { ignores: ["build*/", "web/dist/", "web/src/api/schema.d.ts"] },
  {
    // Tests hand functions to the browser, so both sets of globals apply.
    files: ["**/*.js"],
    extends: [js.configs.recommended],
    languageOptions: { globals: { ...globals.node, ...globals.browser } },
  },
  {
    files: ["web/**/*.{ts,tsx}"],
    extends: [js.configs.recommended, typescript.configs.strict, reactHooks.configs["recommended-latest"]],
  },
);
