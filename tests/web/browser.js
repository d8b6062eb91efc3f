// Real Chromium against a real server.

import AxeBuilder from "@axe-core/playwright";
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { delimiter, join } from "node:path";
import { after, before, it } from "node:test";
import { chromium } from "playwright-core";
import { startServer } from "../support/server.js";

/** Long enough for a busy machine. It bounds a failure, and measures nothing. */
const TIMEOUT_MS = 60_000;

export const LAPTOP = { viewport: { width: 1366, height: 768 } };
export const PHONE = { viewport: { width: 375, height: 720 }, isMobile: true, hasTouch: true };

export function launchChromium() {
  // The shell is Chromium without the window's own controls, which cost each test a second of CPU.
  const onPath = ["chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"].flatMap((name) =>
    process.env.PATH.split(delimiter).map((folder) => join(folder, name)),
  );
  const executablePath = process.env.CHROMIUM ?? onPath.find(existsSync);
  assert.ok(executablePath, "Install Chromium, or set CHROMIUM to its path");
  return chromium.launch({ executablePath, args: ["--disable-gpu", "--disable-quic"] });
}

/**
 * Gives the enclosing `describe` a browser and a server, which holds `spans` and whatever `prepare(server)` stores.
 * Other options go to `startServer`. Returns an `it(name, body, contextOptions)` whose body gets a new page and the
 * server. Each such test also fails on an uncaught exception, a breach of the security policy or a request to another
 * host.
 */
export function usePages({ spans, prepare, ...serverOptions } = {}) {
  let server, browser;
  before(async () => {
    server = await startServer(serverOptions);
    browser = await launchChromium();
    if (spans) await server.api.send(spans);
    await prepare?.(server);
  });
  after(async () => {
    await browser?.close();
    await server?.stop();
  });

  return (name, body, options = {}) =>
    it(name, async () => {
      const context = await browser.newContext({
        baseURL: server.url,
        timezoneId: "UTC",
        reducedMotion: "reduce",
        ...LAPTOP,
        ...options,
      });
      context.setDefaultTimeout(TIMEOUT_MS);
      try {
        const page = await context.newPage();
        const faults = watchForFaults(page, server.url);
        await body(page, server);
        assert.deepEqual(faults, []);
      } finally {
        await context.close();
      }
    });
}

function watchForFaults(page, origin) {
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.stack));
  page.on("console", (message) => /Content.Security.Policy/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => request.url().startsWith(`${origin}/`) || faults.push(request.url()));
  return faults;
}

/** Fails on whatever axe finds serious or critical in the page as it stands. */
export async function assertAccessible(page, state = page.url()) {
  const axe = new AxeBuilder({ page }).setLegacyMode().options({ resultTypes: ["violations"] });
  const { violations } = await axe.analyze();
  const findings = violations
    .filter(({ impact }) => impact === "serious" || impact === "critical")
    .flatMap(({ id, nodes }) => nodes.map((node) => `${id}: ${node.html}: ${node.failureSummary}`));
  assert.deepEqual({ [state]: findings }, { [state]: [] });
}

/** The text of each element that the locator finds, on one line. */
export async function texts(locator) {
  return (await locator.allInnerTexts()).map((text) => text.replace(/\s+/g, " ").trim());
}

export function button(scope, name) {
  return scope.getByRole("button", { name, exact: true });
}

/** Fills in the form that asks for a token. */
export async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

/** Clicks the locator, and gives the text of the file that the page then saves. */
export async function download(locator) {
  const [file] = await Promise.all([locator.page().waitForEvent("download"), locator.click()]);
  return readFile(await file.path(), "utf8");
}

/** Drags the mouse between two fractions of an element's width. */
export async function drag(locator, from, to) {
  await locator.waitFor();
  const { x, y, width, height } = await locator.boundingBox();
  const { mouse } = locator.page();
  await mouse.move(x + from * width, y + height / 2);
  await mouse.down();
  await mouse.move(x + to * width, y + height / 2, { steps: 3 });
  await mouse.up();
}
