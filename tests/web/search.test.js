import assert from "node:assert/strict";
import { describe } from "node:test";
import { spanId, traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { button, download, usePages } from "./browser.js";
import { FAILED_ORDER, minutesAgo, SHOP, SLOW_ORDER, trace } from "./fixtures.js";
import { facet, filterBox, panel, query, results, selectedSpan, spanRow, timePicker, total } from "./views.js";

describe("a search", () => {
  const many = Array.from({ length: 82 }, (_, i) => ({ id: 100 + i, service: `team ${i}` }));
  const odd = trace(77, minutesAgo(200), [{ id: 0xabc, attributes: { rate: 1e-7, sql: "WHERE id = 7" } }, ...many]);
  const it = usePages({ spans: [...SHOP, ...odd] });
  const enter = async (page, text, address = "/") => {
    await page.goto(address);
    await filterBox(page).fill(text);
    await filterBox(page).press("Enter");
  };

  it("is understood as other tools write it", async (page) => {
    const cases = {
      "service:email": "12 spans",
      "service=payment AND error=true": "1 span",
      "name='fraud check'": "12 spans",
      payment: "24 spans",
      "card declined": "3 spans",
    };
    for (const [text, found] of Object.entries(cases)) {
      await enter(page, text);
      await settles(() => total(page), found);
    }
  });

  it("is refused where it isn't understood", async (page) => {
    const cases = {
      "service=payment charge": /in quotes/,
      "service=a OR service=b": /no OR/,
      1234567890123: /name the key/,
    };
    for (const [text, reason] of Object.entries(cases)) {
      await enter(page, text);
      await settles(() => page.getByRole("search").getByRole("alert").innerText(), reason);
      assert.equal(query(page), "");
    }
  });

  it("opens a span by its id, and a trace at its match", async (page) => {
    await enter(page, spanId(0xabc), "/?from=now-24h");
    await page.waitForURL(`/trace/${traceId(77)}?span=${spanId(0xabc)}`);
    await panel(page).getByRole("link", { name: "1e-7" }).click();
    await settles(() => total(page), "1 span");

    await page.goto("/?service=email");
    await results(page).first().click();
    await settles(() => selectedSpan(page), "email warm up");
  });

  it("finds whatever a trace's page shows", async (page) => {
    for (const [number, text] of [
      [FAILED_ORDER, "carderror"],
      [FAILED_ORDER, "redis"],
      [77, "where id = 7"],
    ]) {
      await page.goto(`/trace/${traceId(number)}?find=${encodeURIComponent(text)}`);
      await settles(() => page.getByRole("search").getByRole("status").innerText(), /^1 (found|of 1)$/);
    }
  });

  it("says when a link's span is missing, and shows errors beneath folds", async (page) => {
    await page.goto(`/trace/${traceId(SLOW_ORDER)}?span=${spanId(99)}`);
    await page.getByText(`This trace has no span ${spanId(99)}`).waitFor();
    await page.goto(`/trace/${traceId(FAILED_ORDER)}?fold=all`);
    await button(page, "Errors").click();
    await spanRow(page, "charge").waitFor();
    const file = await download(page.getByRole("button", { name: /^Export trace / }));
    assert.equal(file.match(/"startTimeUnixNano"/g).length, 7);
  });

  it("lists every service, holds still under the pointer and stays live when zoomed out", async (page) => {
    await page.goto("/?from=now-4h&live=true");
    await facet(page, "Service").getByRole("button", { name: /more$/ }).click();
    await settles(() => facet(page, "Service").getByRole("checkbox").count(), 89);
    await results(page).first().hover();
    await button(page, "Paused").waitFor();
    await button(page, "Zoom out").click();
    await button(page, "Live").and(page.locator("[data-running=true]")).waitFor();
    assert.match(query(page), /from=now-8h/);
  });

  it(
    "reads a typed time in the chosen zone, and refuses a day that the calendar lacks",
    async (page) => {
      await page.goto("/?tz=utc");
      await timePicker(page).click();
      for (const typed of ["2024-02-31", "2024-02-28 9:30"]) {
        assert.equal(query(page), "?tz=utc");
        await page.getByLabel("From", { exact: true }).fill(typed);
        await button(page, "Apply").click();
      }
      await settles(() => query(page), /from=2024-02-28T09:30:00Z/);
    },
    { timezoneId: "Asia/Tokyo" },
  );
});
