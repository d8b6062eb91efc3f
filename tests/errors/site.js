// A web site on another origin than the server's, whose pages report errors with Sentry's SDK.

import { once } from "node:events";
import { createServer } from "node:http";
import { launchChromium } from "../web/browser.js";

export const dsnOf = (server, token, project) => `${server.url.replace("//", `//${token}@`)}/${project}`;

/** Answers requests with `handler` until the test ends. Gives the site's `url`, and a blank `page` of Chromium. */
export async function startSite(test, handler) {
  const site = createServer(handler);
  await once(site.listen(0, "127.0.0.1"), "listening");
  test.after(() => site.close().closeAllConnections());
  const browser = await launchChromium();
  test.after(() => browser.close());
  return { url: `http://localhost:${site.address().port}`, page: await browser.newPage() };
}
