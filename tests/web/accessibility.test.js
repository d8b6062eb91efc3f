import assert from "node:assert/strict";
import { describe } from "node:test";
import { traceId } from "../support/otlp.js";
import { assertAccessible, button, LAPTOP, PHONE, usePages } from "./browser.js";
import { FAILED_ORDER, SHOP } from "./fixtures.js";
import { filterBox, results, timePicker } from "./views.js";

/** Each brings the page into a state, and waits until it is there. */
const STATES = {
  async "the explorer"(page) {
    await page.goto("/?service=payment&name!=HGETALL&live=true");
    await results(page).first().waitFor();
    await page.getByRole("figure").first().waitFor();
  },
  async suggestions(page) {
    await filterBox(page).press("ArrowDown");
    await page.getByRole("option", { selected: true }).waitFor();
  },
  async "the time picker"(page) {
    await filterBox(page).blur();
    await timePicker(page).click();
    await button(page, "Apply").waitFor();
  },
  async "a trace"(page) {
    await page.goto(`/trace/${traceId(FAILED_ORDER)}?span=error&find=cart`);
    await page.getByRole("group", { name: "Stack trace" }).waitFor();
  },
  async "the shortcuts"(page) {
    await page.keyboard.press("?");
    await page.getByRole("dialog").waitFor();
  },
  async "a failure"(page) {
    await page.goto("/?min_duration=soon");
    await page.getByRole("link", { name: "Start a new search" }).waitFor();
  },
  async "an empty store"(page) {
    await page.goto("/?tenant=empty");
    await button(page, "Choose files").waitFor();
  },
};

describe("accessibility", () => {
  const it = usePages({ spans: SHOP });

  for (const [device, colorScheme, options] of [
    ["laptop", "light", LAPTOP],
    ["laptop", "dark", LAPTOP],
    ["phone", "light", PHONE],
  ]) {
    it(
      `axe finds nothing serious on a ${device} in the ${colorScheme} theme`,
      async (page) => {
        for (const [state, enter] of Object.entries(STATES)) {
          await enter(page);
          await assertAccessible(page, state);
        }
      },
      { ...options, colorScheme },
    );
  }

  it("remembers a chosen theme", async (page) => {
    const background = () => page.evaluate(() => getComputedStyle(document.body).backgroundColor);
    await page.goto("/");
    const light = await background();
    await button(page, "Use the dark theme").click();
    await page.reload();
    await button(page, "Use the light theme").waitFor();
    assert.notEqual(await background(), light);
  });
});
