import assert from "node:assert/strict";
import { describe } from "node:test";
import { toLogs } from "../errors/fixtures.js";
import { spanId, traceId } from "../support/otlp.js";
import { assertAccessible, button, download, settles, texts, usePages } from "./browser.js";
import { FAILED_ORDER, minutesAgo, SHOP, SLOW_ORDER, trace } from "./fixtures.js";
import { chips, facet, filterBox, panel, query, results, selectedSpan, spanRow, tableRows, timePicker, total } from "./views.js";

/** One pod of ten is slow, in this hour alone. */
const requests = (first, minutes, slow) =>
  Array.from({ length: 200 }, (_, i) =>
    trace(first + i, minutesAgo(minutes) + i * 9000, [
      { service: "pay", name: `op ${i % 3}`, took: i % 10 ? 10 : slow, resource: { pod: `pod-${i % 10}` } },
    ]),
  ).flat();

describe("from a symptom to its cause", () => {
  const it = usePages({ spans: [...requests(1, 40, 900), ...requests(1001, 100, 10)] });

  it("leads from the services to the slow pod", async (page) => {
    await page.goto("/services");
    await settles(async () => (await tableRows(page))[0] ?? "", /^pay 200 0% 10 ms \d+ ms \+8\d\d\d% /);
    await assertAccessible(page);
    await results(page).first().click();
    await settles(async () => (await texts(facet(page, "Operations").getByRole("link")))[0] ?? "", /^op 0 67 p95 /);
    await assertAccessible(page);
    await page.getByRole("link", { name: "What differs" }).click();
    await settles(async () => (await tableRows(page))[0], "attr.pod=pod-0 100% 0%");
    await assertAccessible(page);
    await results(page).first().click();
    await settles(() => chips(page), ["service=pay", "entry=true", "attr.pod=pod-0"]);
    await settles(() => total(page), "20 spans");
    const file = await download(page.getByRole("button", { name: "Export traces as OTLP" }));
    assert.equal(file.match(/"startTimeUnixNano"/g).length, 20);
  });

  it("compares a box on the heat map with the rest", async (page) => {
    await page.goto("/?view=differences&focus=error=true");
    const map = page.getByRole("img", { name: "Heat map of durations" });
    await map.locator("rect").first().waitFor({ state: "attached" });
    const { x, y, width, height } = await map.boundingBox();
    await page.mouse.move(x + 1, y + 1);
    await page.mouse.down();
    await page.mouse.move(x + width - 1, y + height / 3);
    await page.mouse.up();
    await page.getByText("20 spans against 180").waitFor();
  });

  it("takes a duration from the keyboard in place of a box", async (page) => {
    await page.goto("/?view=differences&focus=error=true");
    await page.getByLabel("Slower than").fill("500 ms");
    await page.keyboard.press("Enter");
    await settles(async () => (await tableRows(page))[0], "attr.pod=pod-0 100% 0%");
  });

  it("leads from a breakdown's row without a value to the spans that lack one", async (page) => {
    await page.goto("/?view=breakdown&by=attr.zone&by=version");
    await settles(async () => (await tableRows(page))[0] ?? "", /^none none 200 /);
    await results(page).first().click();
    await settles(() => total(page), "200 spans");
    assert.match(query(page), /version=&traceql=\{.\.zone.=.nil.\}/);
  });

  it("breaks down by several keys", async (page) => {
    await page.goto("/?view=breakdown");
    await page.getByLabel("Key to break down by").fill("pod");
    await button(page, "Add").click();
    await button(page, "p95").click();
    await settles(async () => (await tableRows(page))[0] ?? "", /^pay pod-0 20 0 900 ms 18 s$/);
    const file = await download(page.getByRole("button", { name: "Export breakdown as CSV" }));
    assert.match(file, /service,attr\.pod,count,.*\r?\npay,pod-0,20,20,0,/);
  });
});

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

describe("the map and logs", () => {
  const lookup = { kind: "client", service: "cart", attributes: { "db.system": "redis", "server.address": "kv" } };
  const crowd = Array.from({ length: 200 }, (_, i) => ({ id: i + 1, parent: i >> 2 || undefined, service: `s${i}` }));
  const it = usePages({
    spans: [...SHOP, ...trace(5, minutesAgo(5), [lookup]), ...trace(6, minutesAgo(100), crowd)],
    prepare: ({ api }) =>
      api.post(
        "/v1/logs",
        toLogs([
          { trace: SLOW_ORDER, span: 6, severity: 13, body: "rules <b>reloaded</b>", time: minutesAgo(20) + 500 },
        ]),
      ),
  });

  it("leads from an edge to its traces", async (page) => {
    for (const [name, found] of [
      [/^checkout to payment: 12 calls, 1 error/, "12 spans"],
      [/^cart to redis\/kv/, "1 span"],
    ]) {
      await page.goto("/services?view=map");
      await page.getByRole("link", { name }).click();
      await settles(() => total(page), found);
    }
  });

  it("draws the weightiest edges of 200 services, and all of one", async (page) => {
    await page.goto("/services?view=map&from=now-3h");
    await page.getByText("These are 60 of 202 edges").waitFor();
    await assertAccessible(page);
    await page.goto("/service?service=s9&from=now-3h");
    await settles(() => page.getByRole("link", { name: / to s/ }).count(), 5);
  });

  it("shows a log at its span, and finds it", async (page) => {
    await page.goto(`/trace/${traceId(SLOW_ORDER)}?find=reloaded&span=match`);
    await settles(() => selectedSpan(page), "payment fraud check");
    await spanRow(page, "fraud check").getByTitle("rules <b>reloaded</b>").waitFor();
    assert.match(await facet(panel(page), "Logs").innerText(), /WARN\s+\+459 ms\s+rules <b>reloaded<\/b>/);
  });
});
