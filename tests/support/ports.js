import { randomInt } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:net";

/** For a server whose port must be known before it starts. The system hands out none from this range meanwhile. */
export async function freePort() {
  const port = randomInt(10_000, 32_000);
  const probe = createServer().listen(port, "127.0.0.1");
  try {
    await once(probe, "listening");
  } catch (error) {
    if (error.code === "EADDRINUSE") return freePort();
    throw error;
  }
  await once(probe.close(), "close");
  return port;
}
