// What the pages say when they have no result to show, and how data gets in from there.

import assert from "node:assert/strict";
import { describe } from "node:test";
import { toRequest, traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { button, usePages } from "./browser.js";
import { minutesAgo, trace } from "./fixtures.js";
import { chips, resultNames, spanRows } from "./views.js";

const DAYS_AGO = minutesAgo(3 * 24 * 60);
const single = (number, start, name) => trace(number, start, [{ id: 1, name }]);

async function drop(page, name, text) {
  const dataTransfer = await page.evaluateHandle(
    (file) => {
      const data = new DataTransfer();
      data.items.add(new File([file.text], file.name));
      return data;
    },
    { name, text },
  );
  await page.dispatchEvent("main", "dragenter", { dataTransfer });
  await page.getByText("Drop to import").waitFor();
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

describe("a page without results", () => {
  const it = usePages({ spans: single(1, DAYS_AGO, "old") });
  const importReport = (page) => page.getByRole("region", { name: "Import" }).innerText();

  it("tells an empty store how to send spans, and gives way when they come", async (page, server) => {
    await page.goto("/?tenant=new");
    const settings = await page.getByRole("group", { name: "SDK settings" }).innerText();
    const [, endpoint] = /OTEL_EXPORTER_OTLP_ENDPOINT=(\S+)/.exec(settings);
    const [, tenant] = /X-Scope-OrgID=(\S+)/.exec(settings);
    assert.equal(endpoint, server.url);
    await server.api.as({ tenant }).send(single(2, minutesAgo(1), "hello"));
    await settles(() => resultNames(page), ["hello"]);
  });

  it("offers the latest data to an empty window, and a way out of filters", async (page) => {
    await page.goto("/?service=nobody");
    await button(page, "Show the latest data").click();
    await button(page, "Clear the filters").click();
    await settles(() => resultNames(page), ["old"]);
  });

  it("passes on the server's reason for refusing a filter, which stays there to correct", async (page) => {
    await page.goto("/?from=now-7d&min_duration=soon");
    await settles(async () => (await page.getByRole("alert").allInnerTexts()).join("|"), /^[^|]*min_duration[^|]*$/);
    assert.deepEqual(await chips(page), ["min_duration=soon"]);
    await button(page, "Remove min_duration=soon").click();
    await settles(() => resultNames(page), ["old"]);
  });

  it("says when the server can't be reached, and recovers", async (page) => {
    await page.route("**/api/**", (route) => route.abort());
    await page.goto("/?from=now-7d");
    await settles(async () => (await page.getByRole("alert").allInnerTexts()).join("|"), /^[^|]*didn't answer[^|]*$/);
    await page.unroute("**/api/**");
    await button(page, "Try again").click();
    await settles(() => resultNames(page), ["old"]);
  });

  it("shows what is loading, without holding up the rest", async (page) => {
    const held = new Promise((resolve) => page.route("**/api/v1/traces?*", resolve));
    await page.goto("/?from=now-7d");
    await page.getByRole("checkbox", { name: "app" }).waitFor();
    assert.equal(await page.getByText("Loading the traces").count(), 1);
    await (await held).continue();
    await settles(() => resultNames(page), ["old"]);
  });

  it("explains an unknown trace, and finds it once it has arrived", async (page, server) => {
    await page.goto(`/trace/${traceId(3)}?tenant=late`);
    await page.getByRole("heading", { name: "No trace has this id" }).waitFor();
    await server.api.as({ tenant: "late" }).send(single(3, minutesAgo(1), "late"));
    await button(page, "Look again").click();
    await settles(() => spanRows(page), ["app late"]);
  });

  it("imports a dropped file and opens its one trace", async (page) => {
    await page.goto("/?tenant=dropped");
    await drop(page, "one.json", JSON.stringify(toRequest(single(4, DAYS_AGO, "dropped"))));
    await settles(() => spanRows(page), ["app dropped"]);
    assert.match(await importReport(page), /one.json\s+1 span imported/);
  });

  it("imports a chosen file and lists its traces in their own window", async (page) => {
    const spans = [...single(5, Date.UTC(2019, 0, 1), "first"), ...single(6, Date.UTC(2019, 0, 2), "last")];
    await page.goto("/?tenant=chosen");
    const [chooser] = await Promise.all([page.waitForEvent("filechooser"), button(page, "Choose files").click()]);
    await chooser.setFiles({
      name: "two.json",
      mimeType: "text/plain",
      buffer: Buffer.from(JSON.stringify(toRequest(spans))),
    });
    await settles(() => resultNames(page), ["last", "first"]);
  });

  it("reports a file that holds no traces, and stays where it was", async (page) => {
    await page.goto("/?from=now-7d");
    await drop(page, "notes.txt", "Dear diary");
    await page.getByRole("region", { name: "Import" }).locator(".failed").waitFor();
    await settles(() => resultNames(page), ["old"]);
  });
});
