import assert from "node:assert/strict";
import { describe } from "node:test";
import { settles } from "../support/server.js";
import { FORMULA, MARCH, storeActivity } from "./activity_rows.js";
import { assertAccessible, button, download, PHONE, texts, usePages } from "./browser.js";
import { SHOP } from "./fixtures.js";
import { facet, overflow, query } from "./views.js";

const ADAS_YEAR = "/activity/people?user=ada&until=2025-03-31";

const rows = (page) => texts(page.locator(".data-table-row"));
const people = (page) => texts(page.getByRole("table").getByRole("link"));
const legend = async (page, title) =>
  (await texts(page.getByRole("figure", { name: title, exact: true }).locator(".time-chart-legend"))).join(", ");

/** The lines of the file that a table's button saves. */
async function exported(page, subject) {
  const text = await download(button(page, `Export ${subject} as CSV`));
  assert.match(text, /^\uFEFF[^]*\r\n$/);
  return text.slice(1, -2).split("\r\n");
}

describe("the activity pages", () => {
  const it = usePages({ spans: SHOP, prepare: storeActivity });

  it("count contributions, by any column and for a picked group or project", async (page) => {
    await page.goto(`/activity?${MARCH}`);
    await settles(() => rows(page), ["ada 151 150 0 0 0 0 1 0", `${FORMULA} 3 3 0 0 0 0 0 0`, "ben 2 0 0 0 0 0 2 0"]);
    await button(page, "MRs merged").click();
    await settles(() => people(page), ["ben", "ada", FORMULA]);

    const picker = page.getByRole("button", { name: /^Group or project/ });
    await picker.click();
    await button(page, "acme/shop Group").click();
    await settles(() => people(page), ["ben", "ada"]);
    await picker.click();
    await page.keyboard.type("PAY");
    await settles(() => texts(page.getByRole("dialog").getByRole("button")), ["acme/shop/payment Project"]);
    await assertAccessible(page);
    await page.keyboard.press("ArrowDown");
    await page.keyboard.press("Enter");
    await settles(() => people(page), ["ben"]);

    await page.goBack();
    await settles(() => people(page), ["ben", "ada"]);
    await page.getByRole("link", { name: "DORA" }).click();
    assert.equal(query(page), `?${MARCH}&group=acme/shop`);
  });

  it("show a viewer only their share, and export names that no spreadsheet runs", async (page) => {
    await page.goto(`/activity?${MARCH}&viewer=anonymous`);
    await page.getByText("As seen by anonymous").waitFor();
    const [header, ...lines] = await exported(page, "contributions");
    assert.match(header, /^user_id,username,pushes,.*,total$/);
    assert.deepEqual(lines, ["1,ada,150,0,0,0,0,1,0,151", `3,"'=HYPERLINK(""x"",""<b>y</b>"")",3,0,0,0,0,0,0,3`]);
  });

  it(
    "draw a person's year by local day, and list a chosen day's events",
    async (page) => {
      await page.goto(ADAS_YEAR);
      await page.getByRole("heading", { name: "151 contributions in the year to Mar 31 2025" }).waitFor();
      assert.equal(await page.getByRole("group", { name: "Days" }).locator("button").count(), 365);
      const events = await exported(page, "events");
      assert.equal(events.length, 1 + 151, "more than the first page");
      assert.equal(events[1], "151,2025-03-05T23:30:00.000000000Z,ada,merged,MergeRequest,1,acme/shop/checkout");

      await page.getByTitle("1 contribution on Mar 6 2025").click();
      await settles(() => rows(page), ["Merged a merge request acme/shop/checkout Mar 6 2025 08:30"]);
      await page.keyboard.press("ArrowUp");
      await page.keyboard.press("Enter");
      await page.getByRole("heading", { name: "No events on this day" }).waitFor();
      await button(page, "Local").click();
      await settles(() => rows(page), ["Merged a merge request acme/shop/checkout Mar 5 2025 23:30"]);
      assert.equal(await page.getByTitle("1 contribution on Mar 5 2025").getAttribute("aria-pressed"), "true");
      await assertAccessible(page);
    },
    { timezoneId: "Asia/Tokyo", colorScheme: "dark" },
  );

  it("give each DORA metric over the whole window and by period", async (page) => {
    const headlines = () => texts(page.locator(".dora-metric strong"));
    await page.goto(`/activity/dora?${MARCH}`);
    // The median of the weekly medians would be 5 h 15 min.
    await settles(headlines, ["0.5", "2 h", "45 min", "14%"]);
    const leadTime = page.getByRole("figure", { name: "Lead time for changes" });
    await leadTime.locator(".range-selector").hover({ position: { x: 20, y: 20 } });
    await settles(() => legend(page, "Lead time for changes"), "1 h 30 min");
    assert.equal(await leadTime.locator(".time-chart-cursor").innerText(), "Mar 3 2025");
    assert.deepEqual((await exported(page, "DORA metrics")).slice(1), [
      `2025-03-03,4,1,${4 / 7},5400,2700,0.25`,
      `2025-03-10,3,0,${3 / 7},32400,,0`,
    ]);
    await assertAccessible(page);

    await page.getByLabel("Environment tier").selectOption("staging");
    await settles(() => rows(page), ["acme/shop/checkout canary main c0ffee00 0 Mar 13 2025 12:00"]);
  });

  it("draw Insights from a file, which is kept once the server takes it", async (page) => {
    const file = (type) => `
      mine:
        title: Mine
        charts:
          - title: Open
            type: ${type}
            query: { issuable_type: issue, collection_labels: [feature] }`;
    await page.goto("/activity/insights");
    await settles(() => legend(page, "Issues opened each month"), "bug 2, feature 1, Other 1");
    await assertAccessible(page);

    await button(page, "Edit insights.yml").click();
    await page.getByRole("textbox", { name: "YAML" }).fill(file("donut"));
    await button(page, "Apply").click();
    assert.match(await page.getByRole("alert").innerText(), /^line 6: type is .*donut/);
    await assertAccessible(page);
    await page.keyboard.press("Escape");
    await button(page, "Edit insights.yml").click();
    await button(page, "Reset").click();
    await button(page, "Undo the reset").click();
    assert.match(await page.getByRole("textbox", { name: "YAML" }).inputValue(), /donut/);
    await page.locator("input[type=file]").setInputFiles({
      name: "insights.yml",
      mimeType: "text/yaml",
      buffer: Buffer.from(`\uFEFF${file("bar").replaceAll("\n", "\r\n")}`),
    });
    await settles(() => page.getByRole("textbox", { name: "YAML" }).inputValue(), /type: bar/);
    await button(page, "Apply").click();
    await button(page, "Mine").waitFor();
    await page.reload();
    assert.deepEqual(await exported(page, "Open"), ["label,count", "feature,1", "Other,3"]);
  });

  it("mark production deployments on the trace and error charts of a like-named service", async (page, server) => {
    const marked = () =>
      page
        .getByRole("figure", { name: /Latency|Events/ })
        .getByRole("img")
        .evaluateAll((markers) => markers.map(({ title }) => title.split(",")[0]));
    const [payment, checkout] = ["payment", "checkout"].map((name) => `Deployed acme/shop/${name} main c0ffee00`);
    await page.goto("/");
    await settles(marked, [payment, checkout]);
    await facet(page, "Service").getByRole("checkbox", { name: "checkout" }).click();
    await settles(marked, [checkout]);

    const { groups } = await server.api.get("errors", { service: "payment" });
    await page.goto(`/errors/${groups[0].fingerprint}`);
    await settles(marked, [payment]);
  });

  it(
    "each fit a phone and say how fresh their data is",
    async (page) => {
      await page.goto(`/activity?${MARCH}&user=ada`);
      for (const [view, content] of Object.entries({
        Contributions: "table",
        People: "table",
        DORA: "table",
        Insights: "figure",
      })) {
        await page.getByRole("navigation", { name: "Activity" }).getByText(view).tap();
        await page.getByRole(content).first().waitFor();
        assert.match(await page.locator(".freshness").innerText(), /^Synced (just now|\d+ min ago)$/);
        assert.equal(await overflow(page), 0, view);
      }
    },
    PHONE,
  );

  it("say what to do about an unknown group, an empty window and an empty store", async (page) => {
    await page.goto("/activity?group=nowhere");
    assert.match(await page.getByRole("alert").innerText(), /no `group` .*nowhere/);
    await page.getByRole("link", { name: "Start over" }).click();
    await page.getByRole("heading", { name: "No contributions in this window" }).waitFor();
    await page.goto("/activity/dora?tenant=new");
    assert.match(await page.getByRole("group", { name: "Sync commands" }).innerText(), /spanfold sync install/);
  });
});
