import assert from "node:assert/strict";
import { describe } from "node:test";
import { spanId, traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { button, drag, PHONE, texts, usePages } from "./browser.js";
import { minutesAgo, SHOP, SLOW_ORDER, trace } from "./fixtures.js";
import {
  chips,
  facet,
  filterBox,
  overflow,
  panel,
  query,
  resultNames,
  results,
  selectedSpan,
  tableRows,
  timePicker,
  total,
} from "./views.js";

const scrollList = (page, top) => page.getByRole("table").evaluate((list, to) => list.scrollTo(0, to), top);

describe("the explorer", () => {
  const it = usePages({ spans: SHOP });

  it("leads from a slow service to the span at fault in four clicks", async (page) => {
    await page.goto("/");
    await facet(page, "Service").getByRole("checkbox", { name: "checkout" }).click();
    await button(page, "Slowest").click();
    await settles(async () => (await tableRows(page))[0] ?? "", /^POST \/orders frontend 2.99 s 3 s/);
    await results(page).first().click();
    await settles(() => selectedSpan(page), "checkout place order");
    await page.getByRole("region", { name: "Findings" }).getByRole("button").first().click();

    await settles(() => selectedSpan(page), "payment fraud check");
    assert.equal(await panel(page).getByRole("heading", { level: 2 }).innerText(), "fraud check");
    assert.match(await panel(page).innerText(), /Own critical time\s+2.94 s 98%/);
  });

  it("compares numbers and durations, and refuses what is neither", async (page) => {
    await page.goto("/");
    await filterBox(page).fill("duration>2s duration<=3s");
    await page.keyboard.press("Enter");
    await page.reload();
    await settles(() => chips(page), ["duration>2s", "duration<=3s"]);
    await settles(() => total(page), "4 spans");

    await filterBox(page).fill("http_status>=many");
    await page.keyboard.press("Enter");
    await page.getByText(/is compared with a number/).waitFor();
  });

  it("pins an attribute as a facet, for the link and for the next visit", async (page) => {
    await page.goto("/");
    await page.getByLabel("Attribute to pin as a facet").fill("db.system");
    await button(page, "Pin").click();
    await facet(page, "db.system").getByRole("checkbox", { name: "redis" }).click();
    await settles(() => total(page), "12 spans");
    assert.match(query(page), /facet=attr.db.system/);

    await page.goto("/");
    await button(page, "Unpin db.system").click();
    await facet(page, "db.system").waitFor({ state: "detached" });
  });

  it("keeps its state through a reload, and undoes each step with Back", async (page) => {
    await page.goto("/");
    await facet(page, "Service").getByRole("checkbox", { name: "frontend" }).click();
    await button(page, "Root spans").click();
    await button(page, "Slowest").click();
    await timePicker(page).click();
    await button(page, "Last 3 hours").click();
    await page.reload();

    await settles(() => chips(page), ["service=frontend", "root=true"]);
    await settles(() => total(page), "262 root spans");
    assert.match(await timePicker(page).innerText(), /Last 3 hours/);
    await settles(async () => (await resultNames(page)).slice(0, 2), ["GET /products", "POST /orders"]);

    await page.goBack();
    await settles(() => timePicker(page).innerText(), /Last hour/);
    await page.goBack();
    await settles(() => button(page, "Newest").getAttribute("aria-pressed"), "true");
    await page.goBack();
    await settles(() => chips(page), ["service=frontend"]);
    await page.goBack();
    await settles(() => total(page), "584 spans");
  });

  it("selects several values of a facet, and excludes one", async (page) => {
    await page.goto("/");
    const services = facet(page, "Service");
    await services.getByRole("checkbox", { name: "cart 24" }).click();
    await services.getByRole("checkbox", { name: "email 12" }).click();
    await settles(() => total(page), "36 spans");

    await button(page, "Clear all filters").click();
    await button(services, "Exclude catalog").click();
    await settles(() => total(page), "334 spans");
    assert.equal(query(page), "?service!=catalog");
  });

  it("narrows by duration, from a typed bound or from the summary", async (page) => {
    await page.goto("/");
    await page.getByRole("textbox", { name: "At least" }).fill("2 s");
    await page.keyboard.press("Enter");
    await settles(() => total(page), "5 spans");
    await button(page, "max 9 s").click();
    await settles(() => resultNames(page), ["GET /products"]);
    assert.deepEqual(await chips(page), ["min_duration=9s"]);
  });

  it("completes keys and values, attributes among them", async (page) => {
    const options = () => texts(page.getByRole("option").locator(".mono"));
    await page.goto("/");
    await filterBox(page).waitFor();
    await page.keyboard.press("/");
    await page.keyboard.type("user");
    await settles(options, ["attr.user.id"]);
    await page.keyboard.press("Tab");
    await settles(options, ["u1", "u7"]);
    await page.keyboard.press("ArrowUp");
    await page.keyboard.press("Enter");
    await settles(() => chips(page), ["attr.user.id=u7"]);
    await settles(() => total(page), "1 span");
  });

  it("reads several filters at once, with spaces and quotes in their values", async (page) => {
    await page.goto("/");
    await filterBox(page).fill('orders name=POST /orders service!=cart note!="a b=c"');
    await page.keyboard.press("Enter");
    await settles(() => chips(page), ["q=orders", "name=POST /orders", "service!=cart", "attr.note!=a b=c"]);
    await settles(() => total(page), "12 spans");

    await button(page, "Edit attr.note!=a b=c").click();
    assert.equal(await filterBox(page).inputValue(), 'attr.note!="a b=c"');
    await filterBox(page).fill("min_trace_duration=1s");
    await page.keyboard.press("Enter");
    await settles(() => resultNames(page), ["POST /orders"]);
    assert.equal((await chips(page)).length, 4);
  });

  it(
    "opens a pasted traceparent at its span, and an entered id without its padding",
    async (page) => {
      await page.goto("/");
      await page.evaluate((text) => navigator.clipboard.writeText(text), `00-${traceId(SLOW_ORDER)}-${spanId(3)}-01`);
      await filterBox(page).press("ControlOrMeta+v");
      await settles(() => selectedSpan(page), "cart read cart");

      await page.goBack();
      await filterBox(page).fill(SLOW_ORDER.toString(16).toUpperCase());
      await page.keyboard.press("Enter");
      await settles(() => selectedSpan(page), "payment fraud check");
    },
    { permissions: ["clipboard-read", "clipboard-write"] },
  );

  it("zooms to the stretch dragged on a chart", async (page) => {
    const [from, to] = [minutesAgo(40), minutesAgo(0)].map((time) => new Date(time).toISOString());
    await page.goto(`/?from=${from}&to=${to}`);
    await settles(() => total(page), "584 spans");
    await drag(page.getByRole("figure", { name: "Latency" }).locator(".range-selector"), 0.78, 0.9);
    await settles(() => total(page), "70 spans");
    await page.goBack();
    await settles(() => total(page), "584 spans");
  });

  it(
    "reads and writes times in the local zone or in UTC",
    async (page) => {
      await page.goto("/");
      await timePicker(page).click();
      await page.getByLabel("From").fill("2020-03-01 12:00");
      await page.getByLabel("To", { exact: true }).fill("2020-03-01 11:00");
      await button(page, "Apply").click();
      assert.equal(await page.getByRole("alert").innerText(), "The start must come before the end.");
      await page.getByLabel("To", { exact: true }).fill("2020-03-01 13:00");
      await button(page, "Apply").click();
      await settles(() => query(page), "?from=2020-03-01T06:30:00Z&to=2020-03-01T07:30:00Z");
      assert.match(await timePicker(page).innerText(), /Mar 1 2020, 12:00 – 13:00/);
      await button(page, "Local").click();
      await settles(() => timePicker(page).innerText(), /Mar 1 2020, 06:30 – 07:30/);
    },
    { timezoneId: "Asia/Kolkata" },
  );

  it("scrolls on to the last trace, and Back returns to the row that was left", async (page) => {
    await page.goto("/");
    await settles(async () => {
      await scrollList(page, 1e6);
      return page.getByRole("table").getAttribute("aria-rowcount");
    }, "263");
    await scrollList(page, 1e6);
    await page.locator('[aria-rowindex="263"] a').click();
    await page.getByRole("treeitem", { name: /list page 1000/ }).waitFor();
    await page.goBack();
    assert.equal(await page.locator("[role=row][aria-current]").getAttribute("aria-rowindex"), "263");
  });

  it("lists the matching spans themselves, and opens one by keyboard", async (page) => {
    await page.goto("/?service=cart&view=spans&sort=duration");
    await settles(async () => (await resultNames(page)).slice(11, 13), ["read cart", "HGETALL"]);
    for (let row = 0; row <= 12; row++) await page.keyboard.press("j");
    await page.keyboard.press("Enter");
    await settles(() => selectedSpan(page), "cart HGETALL");
  });

  it("says how long each result took and what served it", async (page) => {
    await page.goto("/?rollups=off");
    await settles(async () => (await texts(page.locator(".query-meta"))).join("|"), /^(<?[\d.]+ m?s · raw\|?){3}$/);
  });

  it("follows new traces live, in the tenant of its URL", async (page, server) => {
    await server.api.as({ tenant: "acme" }).send(trace(1, minutesAgo(2), [{ id: 1, name: "first" }]));
    await page.goto("/?tenant=acme");
    await button(page, "Live").click();
    await settles(() => resultNames(page), ["first"]);
    await server.api.as({ tenant: "acme" }).send(trace(2, minutesAgo(1), [{ id: 1, name: "second" }]));
    await settles(() => resultNames(page), ["second", "first"]);
    assert.equal(await results(page).first().getAttribute("href"), `/trace/${traceId(2)}?tenant=acme`);
  });

  it(
    "fits a phone, with the facets a tap away",
    async (page) => {
      await page.goto("/");
      await button(page, "Facets").tap();
      await facet(page, "Outcome")
        .getByRole("checkbox", { name: /^Error/ })
        .tap();
      await button(page, "Close").tap();
      await settles(() => resultNames(page), ["POST /orders"]);
      assert.equal(await overflow(page), 0);
      await results(page).first().tap();
      await settles(() => selectedSpan(page), "charge");
      assert.equal(await overflow(page), 0);
    },
    PHONE,
  );
});
