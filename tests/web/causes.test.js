import assert from "node:assert/strict";
import { describe } from "node:test";
import { settles } from "../support/server.js";
import { assertAccessible, button, download, texts, usePages } from "./browser.js";
import { minutesAgo, trace } from "./fixtures.js";
import { chips, facet, query, results, tableRows, total } from "./views.js";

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
