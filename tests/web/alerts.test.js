import assert from "node:assert/strict";
import { describe } from "node:test";
import { settles } from "../support/server.js";
import { assertAccessible, button, texts, usePages } from "./browser.js";
import { minutesAgo } from "./fixtures.js";

const spans = [1, 2, 3].map((trace) => ({ trace, service: "pay", start: minutesAgo(12), status: "error" }));

describe("alerts", () => {
  const it = usePages({ spans, args: ["--alert-interval", "1s"] });
  const items = async (page, name) =>
    (await texts(page.getByRole("region", { name }).getByRole("listitem"))).join("\n");

  it("go from a search to a rule, which is previewed, fires, is muted and is edited", async (page) => {
    await page.goto("/?service=pay");
    await page.getByRole("link", { name: "Alert on this" }).click();
    await page.getByLabel("Name").fill("payments fail");
    await button(page, "Error rate").click();
    await page.getByLabel("Limit, in %").fill("7");
    await page.getByText("It would have fired 1 time.").waitFor();
    await assertAccessible(page);
    await page.getByLabel("Over the last").fill("1h");
    await button(page, "Save").click();

    await settles(() => items(page, "Rules"), /^payments fail Error rate above 7% in 1h service=pay/);
    await settles(() => items(page, "Open"), /^firing payments fail: error_rate is 100%/);
    for (const name of ["Mute for…", "4 hours"]) await button(page, name).click();
    await settles(() => items(page, "Rules"), /Muted until/);
    await assertAccessible(page);
    await page.getByRole("link", { name: "payments fail", exact: true }).click();
    assert.equal(await page.getByLabel("Limit, in %").inputValue(), "7");
    await page.getByLabel("Filters").fill("servce=pay");
    await settles(() => page.getByRole("alert").innerText(), /servce/);
  });
});
