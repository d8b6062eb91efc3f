import assert from "node:assert/strict";
import { describe } from "node:test";
import { toLogs } from "../errors/fixtures.js";
import { spanId, traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { button, drag, texts, usePages } from "./browser.js";
import { deepTrace, FAILED_ORDER, minutesAgo, SHOP, SLOW_ORDER, trace, wideTrace } from "./fixtures.js";
import {
  chips,
  facet,
  filterBox,
  panel,
  query,
  resultNames,
  results,
  selectedSpan,
  spanRow,
  spanRows,
} from "./views.js";

const ORDER_ROWS = [
  "frontend POST /orders",
  "checkout place order",
  "cart read cart",
  "cart HGETALL",
  "email warm up",
  "payment charge",
  "payment fraud check",
];

const open = (page, number, search = "") => page.goto(`/trace/${traceId(number)}${search}`);
const findBox = (page) => page.getByRole("textbox", { name: "Find in this trace" });
const attribute = (page, key) => panel(page).locator(`dt:has-text("${key}") + dd`);

/** Each element's left edge and width, in whole percent of the timeline. */
const extents = (locator) =>
  locator.evaluateAll((all) => all.map(({ style }) => [style.left, style.width].map((x) => Math.round(parseFloat(x)))));

describe("one trace", () => {
  const it = usePages({ spans: SHOP });

  it("folds by pointer and by keyboard", async (page) => {
    await open(page, SLOW_ORDER);
    await settles(() => spanRows(page), ORDER_ROWS);
    await spanRow(page, "read cart").getByTitle("Fold").click();
    await settles(() => spanRow(page, "HGETALL").count(), 0);

    await page.keyboard.press("ArrowLeft");
    await settles(() => selectedSpan(page), "payment charge");
    await page.keyboard.press("ArrowLeft");
    await settles(() => spanRow(page, "fraud check").count(), 0);

    await button(page, "Fold all").click();
    await settles(() => spanRows(page), ORDER_ROWS.slice(0, 2));
    await button(page, "Unfold all").click();
    await settles(() => spanRows(page), ORDER_ROWS);
  });

  it("finds spans by word or by attribute, beneath folds too", async (page) => {
    await open(page, SLOW_ORDER, "?fold=all");
    await findBox(page).fill("PAYMENT");
    await findBox(page).press("Enter");
    await settles(() => selectedSpan(page), "payment charge");
    assert.equal(await page.getByRole("search").getByRole("status").innerText(), "1 of 2");

    await findBox(page).fill("attr.db.system=redis");
    await settles(() => page.getByRole("search").getByRole("status").innerText(), "1 found");
    await findBox(page).press("Enter");
    await button(page, "Matches").click();
    await settles(() => spanRows(page), ORDER_ROWS.slice(0, 4));
  });

  it("draws the critical path where each span holds it, and can show it alone", async (page) => {
    await open(page, 2000);
    // Of the order's 80 ms, "place order" has 5 to 10, 20 to 30 and 70 to 75 to itself.
    await settles(
      () => extents(spanRow(page, "place order").locator(".span-critical")),
      [
        [6, 6],
        [25, 13],
        [88, 6],
      ],
    );
    await button(page, "Critical path").click();
    await settles(
      () => spanRows(page),
      ORDER_ROWS.filter((row) => row !== "email warm up"),
    );
  });

  it("zooms by dragging, and keeps the whole view through a reload", async (page) => {
    const bar = () => extents(spanRow(page, "fraud check").locator(".span-bar"));
    await open(page, 2000);
    await settles(bar, [[50, 25]]);
    await drag(page.locator(".minimap .range-selector"), 0.55, 0.7);
    await spanRow(page, "read cart").getByTitle("Fold").click();
    await spanRow(page, "charge").click();
    await settles(() => query(page), /zoom=\d+-\d+.*span=0+5/);
    await page.reload();

    await settles(bar, [[0, 100]]);
    assert.equal(await selectedSpan(page), "payment charge");
    assert.equal(await spanRow(page, "HGETALL").count(), 0);
    await page.goBack();
    await settles(bar, [[50, 25]]);
  });

  it("leads from the first failure to its stack", async (page) => {
    await open(page, FAILED_ORDER, `?span=${spanId(1)}`);
    await page.getByRole("button", { name: /^First failure/ }).click();
    await settles(() => selectedSpan(page), "payment charge");
    assert.match(await panel(page).getByRole("group", { name: "Stack trace" }).innerText(), /\n {4}at charge/);
    await button(page, "Errors").click();
    await settles(() => spanRows(page), ["frontend POST /orders", "checkout place order", "payment charge"]);
    assert.equal(await page.getByRole("img", { name: "error" }).count(), 3);
  });

  it("filters by a clicked attribute, and follows a link", async (page) => {
    await open(page, SLOW_ORDER, `?span=${spanId(1)}`);
    await attribute(page, "user.id").getByRole("link").click();
    await settles(() => resultNames(page), ["POST /orders"]);
    assert.deepEqual(await chips(page), ["attr.user.id=u7"]);

    await page.goBack();
    await spanRow(page, "warm up").click();
    await panel(page).getByRole("group", { name: "Links" }).getByRole("link").click();
    await settles(() => selectedSpan(page), "catalog list page 1000");
  });

  it("switches to causal order, where the sender's clock overrules skewed times", async (page, server) => {
    const clocked = (clock, span) => ({ ...span, attributes: { logical_clock: clock } });
    const spans = [
      clocked(1n, { id: 1, name: "root", took: 50 }),
      clocked(2n, { id: 2, parent: 1, name: "send", at: 30 }),
      clocked(3n, { id: 3, parent: 1, name: "receive", at: 10 }),
    ];
    await server.api.send(trace(1, minutesAgo(5), spans));
    await open(page, 1);
    await settles(() => spanRows(page), ["app root", "app receive", "app send"]);
    await button(page, "Causal").click();
    await settles(() => spanRows(page), ["app root", "app send", "app receive"]);
  });

  it("marks a missing parent, a cut cycle and a shared id, and lists every span once", async (page, server) => {
    const spans = [
      { id: 1, name: "root", took: 50 },
      { id: 2, parent: 99, name: "orphan", at: 1 },
      { id: 3, parent: 4, name: "hen", at: 2 },
      { id: 4, parent: 3, name: "egg", at: 3 },
      { id: 5, parent: 1, name: "twin a", at: 4, attributes: { which: "a" } },
      { id: 5, parent: 1, name: "twin b", at: 6, attributes: { which: "b" } },
    ];
    await server.api.send(trace(2, minutesAgo(5), spans));
    await open(page, 2);
    await settles(async () => (await spanRows(page)).sort(), spans.map(({ name }) => `app ${name}`).sort());
    assert.deepEqual(await texts(spanRow(page, "orphan").locator(".badge")), ["missing parent"]);
    assert.deepEqual(await texts(spanRow(page, /hen|egg/).locator(".badge")), ["cycle cut"]);
    for (const which of ["a", "b"]) {
      await spanRow(page, `twin ${which}`).filter({ hasText: "shared id" }).click();
      await settles(() => attribute(page, "which").innerText(), which);
    }
  });

  it("shows markup as text wherever a name appears", async (page, server) => {
    const markup = `<img src=x onerror="document.body.remove()"><script>1</script>&amp; 100%`;
    const span = { id: 1, service: markup, name: markup, error: markup, attributes: { note: markup } };
    await server.api.as({ tenant: "markup" }).send(trace(3, minutesAgo(5), [span]));
    await page.goto("/?tenant=markup");
    await facet(page, "Service").getByRole("checkbox", { name: markup }).click();
    await settles(() => chips(page), [`service=${markup}`]);
    await filterBox(page).fill("name=");
    await settles(() => texts(page.getByRole("option").locator(".mono")), [markup]);
    await filterBox(page).blur();
    await settles(() => resultNames(page), [markup]);
    assert.equal(await page.locator("main img, main script").count(), 0);

    await results(page).first().click();
    await settles(() => attribute(page, "note").innerText(), markup);
    assert.deepEqual(await spanRows(page), [`${markup} ${markup}`]);
    assert.equal(await page.locator("main img, main script").count(), 0);
  });

  it("keeps every digit of a 64-bit integer, also as a filter", async (page, server) => {
    const attributes = { at_ns: 2n ** 53n + 1n, list: [-(2n ** 63n), 2n ** 63n - 1n, 0.5, '":12345678901234567'] };
    await server.api.send(trace(4, minutesAgo(5), [{ id: 1, name: "odd", attributes }]));
    await server.api.send(trace(5, minutesAgo(5), [{ id: 1, name: "even", attributes: { at_ns: 2n ** 53n } }]));
    await open(page, 4);
    assert.equal(await attribute(page, "at_ns").innerText(), "9007199254740993");
    assert.equal(
      await attribute(page, "list").innerText(),
      String.raw`[-9223372036854775808, 9223372036854775807, 0.5, "\":12345678901234567"]`,
    );
    await attribute(page, "at_ns").getByRole("link").click();
    await settles(() => resultNames(page), ["odd"]);
  });

  it("opens 100,000 spans whole, drawing only those in view", async (page, server) => {
    await server.api.as({ tenant: "huge" }).send(wideTrace(6, 100_000));
    await open(page, 6, "?tenant=huge");
    await page.getByText("100,000 spans").waitFor();
    await page.keyboard.press("e");
    await settles(() => selectedSpan(page), "app step 99999");
    assert.ok((await page.locator("*").count()) < 2000);
    await page.keyboard.press("Home");
    await settles(() => selectedSpan(page), "app batch");
    assert.ok((await page.locator("*").count()) < 2000);
  });

  it("opens 10,000 levels, with the deepest name still in its column", async (page, server) => {
    await server.api.as({ tenant: "huge" }).send(deepTrace(7, 10_000));
    await open(page, 7, "?tenant=huge&fold=all");
    await findBox(page).fill("level 9999");
    await findBox(page).press("Enter");
    await settles(() => selectedSpan(page), "app level 9999");
    const row = page.getByRole("treeitem", { selected: true });
    assert.equal(await row.getAttribute("aria-level"), "10000");
    assert.ok(await row.locator(".truncate").evaluate((name) => name.scrollWidth <= name.clientWidth));
  });

  it("shows a log at its span, and finds it", async (page, server) => {
    const log = { trace: SLOW_ORDER, span: 6, severity: 13, body: "rules <b>reloaded</b>", time: minutesAgo(20) + 500 };
    await server.api.post("/v1/logs", toLogs([log]));
    await open(page, SLOW_ORDER, "?find=reloaded&span=match");
    await settles(() => selectedSpan(page), "payment fraud check");
    await spanRow(page, "fraud check").getByTitle("rules <b>reloaded</b>").waitFor();
    assert.match(await facet(panel(page), "Logs").innerText(), /WARN\s+\+459 ms\s+rules <b>reloaded<\/b>/);
  });
});
