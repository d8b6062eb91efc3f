import AxeBuilder from "@axe-core/playwright";
import assert from "node:assert/strict";
import { describe } from "node:test";
import { traceId } from "../support/otlp.js";
import { button, PHONE, settles, texts, usePages } from "./browser.js";
import { declined, toLogs } from "../errors/fixtures.js";

const rows = (page) => page.getByRole("table", { name: "Error groups" }).getByRole("link");
const violations = async (page) => (await new AxeBuilder({ page }).analyze()).violations.map(({ id }) => id);

async function seed(server, tenant) {
  const api = server.api.as({ tenant });
  await api.send([1, 2, 3].map((n) => declined(n)));
  await api.post("/v1/logs", toLogs([{ body: "disk full", time: Date.now() - 1000 }]));
}

describe("the errors pages", () => {
  const it = usePages();

  it("sort and search the groups", async (page, server) => {
    await seed(server, "list");
    await page.goto("/errors?tenant=list");
    await settles(() => rows(page).first().innerText(), /disk full/);
    assert.equal(await page.getByRole("img", { name: /^Events over time/ }).count(), 2);
    assert.deepEqual(await violations(page), []);
    await button(page, "Events").click();
    await settles(() => rows(page).first().innerText(), /Card of order 3 was <b>declined<\/b>/);
    await page.getByRole("combobox").fill("DISK");
    await page.keyboard.press("Enter");
    await settles(() => texts(rows(page)), ["Error disk full jobs"]);
  });

  it("lead from a group to its trace and back, and resolve it", async (page, server) => {
    await seed(server, "group");
    await page.goto("/errors?tenant=group&service=pay");
    await rows(page).click();
    const stack = page.getByRole("group", { name: "Stack trace" });
    await settles(() => texts(stack), ["charge /app/src/gateway.js:12 1 library frame"]);
    assert.deepEqual(await violations(page), []);

    await page.getByRole("table", { name: "Events" }).getByRole("link").last().click();
    await page.waitForURL(new RegExp(`/trace/${traceId(1)}`));
    await page.getByRole("link", { name: /^CardError: Card of order 1/ }).click();
    await button(page, "Resolve").click();
    await button(page, "Reopen").waitFor();
    await page.getByRole("link", { name: "Back to the errors" }).click();
    await page.getByText("No errors match").waitFor();
    await button(page, "Resolved").click();
    await settles(() => rows(page).innerText(), /resolved/);
  });

  it("say how to begin, and when a group is unknown", async (page) => {
    await page.goto("/errors?tenant=none");
    await page.getByText(/^Sentry\.init/).waitFor();
    await page.goto("/errors/00000000000000ab");
    await page.getByRole("link", { name: "Show all errors" }).waitFor();
  });

  it(
    "fit a phone",
    async (page, server) => {
      await seed(server, "phone");
      await page.goto("/errors?tenant=phone&sort=count");
      await rows(page).first().click();
      await page.getByRole("group", { name: "Stack trace" }).waitFor();
      assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), PHONE.viewport.width);
    },
    PHONE,
  );
});
