// Every page of the demo, in both themes and on a narrow screen.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { describe } from "node:test";
import { settles } from "../support/server.js";
import { assertAccessible, LAPTOP, PHONE, usePages } from "./browser.js";

const PAGES = readFileSync(new URL("../../web/src/app/pages.ts", import.meta.url), "utf8");
const PATHS = [...PAGES.matchAll(/path: "(.*?)"/g)].map(([, path]) => path);

async function addressesIn({ api }) {
  const [{ trace_id }] = (await api.get("traces", { service: "checkout", error: true })).traces;
  const [{ fingerprint }] = (await api.get("errors", { sort: "count" })).groups;
  const particular = {
    "/trace/:id": `/trace/${trace_id}?span=error`,
    "/errors/:id": `/errors/${fingerprint}`,
    "/service": "/service?service=payment",
  };
  return PATHS.map((path) => particular[path] ?? path);
}

async function open(page, address) {
  await page.goto(address, { waitUntil: "networkidle" });
  await settles(() => page.locator(".skeleton").count(), 0);
}

/** The controls that Tab never reaches, but for those that a list, a radio group or a tab bar reaches by arrows. */
async function unreachedByTab(page) {
  const controls = "a[href], button, input, select, textarea, summary";
  const count = await page.locator(`${controls}, [tabindex]`).count();
  await page.evaluate(() => addEventListener("focusin", ({ target }) => (target.wasReached = true)));
  for (let presses = 0; presses <= count; presses++) await page.keyboard.press("Tab");
  return page
    .locator(`:is(${controls}):visible:not(:disabled, [tabindex="-1"], [type=radio])`)
    .evaluateAll((all) => all.filter((control) => !control.wasReached).map((control) => control.outerHTML));
}

describe("each page", () => {
  const it = usePages({ args: ["--demo"] });

  for (const [colorScheme, device, options] of [
    ["light", "laptop", LAPTOP],
    ["dark", "phone", PHONE],
  ]) {
    it(
      `fits a ${device} in the ${colorScheme} theme, and axe finds nothing serious`,
      async (page, server) => {
        for (const address of await addressesIn(server)) {
          await open(page, address);
          await assertAccessible(page);
          const width = await page.evaluate(() => document.documentElement.scrollWidth);
          assert.ok(width <= options.viewport.width, `${address} is ${width} pixels wide`);
        }
      },
      { ...options, colorScheme },
    );
  }

  it("lets the keyboard reach every control", async (page, server) => {
    for (const address of await addressesIn(server)) {
      await open(page, address);
      assert.deepEqual({ [address]: await unreachedByTab(page) }, { [address]: [] });
    }
  });
});
