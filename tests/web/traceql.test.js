import assert from "node:assert/strict";
import { describe } from "node:test";
import { settles } from "../support/server.js";
import { assertAccessible, texts, usePages } from "./browser.js";
import { SHOP } from "./fixtures.js";
import { chips, filterBox, query, results, total } from "./views.js";

describe("TraceQL in the search box", () => {
  const it = usePages({ spans: SHOP });

  it("completes fields, values and functions from the data, at the caret", async (page) => {
    await page.goto("/");
    const complete = async (typed, first) => {
      await filterBox(page).pressSequentially(typed);
      await settles(async () => (await texts(page.getByRole("option")))[0], first);
      await page.keyboard.press("Tab");
    };
    await filterBox(page).fill("{  }");
    for (let i = 0; i < 2; ++i) await page.keyboard.press("ArrowLeft");
    await complete("db.sy", "span.db.system Attribute");
    await complete(' = "re', '"redis" string');
    await page.keyboard.press("End");
    await complete(" | cou", "count() > 1");
    assert.equal(await filterBox(page).inputValue(), '{ span.db.system = "redis" } | count() > 1');
  });

  it("marks a mistake in place, and keeps the text to correct", async (page) => {
    await page.goto("/");
    await filterBox(page).fill('{ name = "😀" && status = failed }');
    await page.keyboard.press("Enter");
    await settles(() => texts(page.locator(".traceql mark")), ["failed"]);
    assert.match(await page.getByRole("alert").innerText(), /^Column 26: 'failed' is unknown/);
    assert.equal(query(page), "");
    await assertAccessible(page);
  });

  it("follows a structural query into the waterfall", async (page) => {
    await page.goto("/");
    const text = '{ resource.service.name = "checkout" } >> { duration > 2s }';
    await filterBox(page).fill(text);
    await page.keyboard.press("Enter");
    await settles(() => total(page), "2 spans");
    await page.reload();
    await settles(() => chips(page), [text]);
    await results(page).first().click();
    await settles(
      () => texts(page.locator('[data-match="true"] .span-label > .truncate')),
      ["payment charge", "payment fraud check"],
    );
  });

  it("draws a metric above the spans that it counts", async (page) => {
    await page.goto(
      `/?traceql=${encodeURIComponent('({ name =~ "charge|HGETALL" } | max_over_time(duration) by (name)) > 1ms')}`,
    );
    await settles(
      () => texts(page.getByRole("figure", { name: "Metric" }).locator(".time-chart-legend .muted")),
      ["charge", "HGETALL"],
    );
    await settles(() => total(page), "24 spans");
    await assertAccessible(page);
    await page.getByRole("link", { name: "Alert on this" }).click();
    assert.doesNotMatch(await page.getByLabel(/^Filters/).inputValue(), /max_over_time|^$/);
  });
});
