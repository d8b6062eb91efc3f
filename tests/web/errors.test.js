import AxeBuilder from "@axe-core/playwright";
import assert from "node:assert/strict";
import { describe } from "node:test";
import { ADMIN_TOKEN, holderOf } from "../access/fixtures.js";
import { declined, toLogs } from "../errors/fixtures.js";
import { traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { button, PHONE, signIn, texts, usePages } from "./browser.js";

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
    await settles(() => texts(stack), ["charge /app/src/gateway.js:12:9 1 library frame"]);
    assert.deepEqual(await violations(page), []);

    await page.getByRole("table", { name: "Events" }).getByRole("link").last().click();
    await page.waitForURL(new RegExp(`/trace/${traceId(1)}`));
    await page.getByRole("link", { name: /^CardError: Card of order 1/ }).click();
    await page.getByText("Chosen event").waitFor();
    await button(page, "Resolve").click();
    await button(page, "Reopen").waitFor();
    await page.getByRole("link", { name: "Back to the errors" }).click();
    await page.getByText("No errors match").waitFor();
    await button(page, "Resolved").click();
    await settles(() => rows(page).innerText(), /resolved/);
  });

  it("understand what people type and paste", async (page, server) => {
    await seed(server, "typed");
    await server.api.as({ tenant: "typed" }).post("/v1/logs", toLogs([{ body: "user_id=7 not found" }]));
    for (const [text, count] of [
      ["browser=Firefox declined", 1],
      ["state=open", 3],
      ["user_id=7 not found", 1],
    ]) {
      await page.goto("/errors?tenant=typed&q=none");
      await button(page, "Remove q=none").click();
      await page.getByRole("combobox", { name: "Filter" }).fill(text);
      await page.keyboard.press("Enter");
      await page.getByText(new RegExp(`^${count} groups?$`)).waitFor();
    }
  });

  it("keep an older event through Resolve, list no resolved group on Back, and merge", async (page, server) => {
    await seed(server, "older");
    await server.api.as({ tenant: "older" }).send(Array.from({ length: 30 }, (_, n) => declined(n + 4)));
    await page.goto("/errors?tenant=older");
    await rows(page).last().click();
    await button(page, "Show older events").click();
    await page.getByRole("cell", { name: "Card of order 1 was" }).click();
    await button(page, "Resolve").click();
    await button(page, "Reopen").waitFor();
    assert.match(await page.locator(".event-message").innerText(), /order 1 was/);
    await page.goBack();
    await settles(() => texts(rows(page)), ["Error disk full jobs"]);

    await rows(page).click();
    await button(page, "Merge…").click();
    await page.getByRole("textbox", { name: "Words of the other group" }).fill("card");
    await page.getByRole("button", { name: /^CardError/ }).click();
    await page.getByRole("dialog").waitFor({ state: "detached" });
    await page.getByRole("combobox", { name: "Tag to count" }).fill("user.id");
    await button(page, "Count").click();
    await settles(() => texts(page.getByRole("group", { name: "user.id" }).getByRole("listitem")), ["u1 17", "u0 16"]);
    await button(page, "Unmerge").click();
    await settles(() => page.getByRole("heading", { level: 1 }).innerText(), "Error");
  });

  it("link only to traces that are stored, which then show the error", async (page, server) => {
    const api = server.api.as({ tenant: "sentry" });
    await api.send([{ trace: 1 }]);
    for (const trace of [1, 2]) {
      const contexts = { trace: { trace_id: traceId(trace), span_id: "ab" }, os: { name: "Plan" } };
      await api.post("/api/1/store/", { message: "no till", contexts, breadcrumbs: [{ message: "clicked Pay" }] });
    }
    await page.goto("/errors?tenant=sentry");
    await rows(page).click();
    for (const text of ["not stored", "clicked Pay", "Contexts"]) await page.getByText(text).waitFor();
    assert.deepEqual(await violations(page), []);
    await page.getByRole("table", { name: "Events" }).getByRole("link").click();
    await page
      .getByRole("region", { name: "Findings" })
      .getByRole("link", { name: /no till/ })
      .waitFor();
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

describe("the errors pages, with tokens", () => {
  const it = usePages({
    args: ["--admin-token", ADMIN_TOKEN],
    token: ADMIN_TOKEN,
    prepare: (server) => seed(server, "team"),
  });

  it("make a DSN that works", async (page, server) => {
    await page.goto("/errors");
    await signIn(page, ADMIN_TOKEN);
    await button(page, "Make a DSN").click();
    const [, key] = /\/\/(\w+)@/.exec(await page.getByText(/^Sentry\.init/).innerText());
    await server.api.as({ token: undefined }).post("/api/1/store/", { message: "no" }, { sentry_key: key });
    assert.equal((await server.api.get("errors")).groups[0].message, "no");
  });

  for (const [scope, buttons] of [
    ["read", 0],
    ["member", 1],
  ]) {
    it(`offer a ${scope} token only what it may do`, async (page, server) => {
      await page.goto("/errors");
      await signIn(page, (await holderOf(server, "team", scope)).token);
      await rows(page).first().click();
      await page.getByText("Newest event").waitFor();
      assert.equal(await button(page, "Resolve").count(), buttons);
    });
  }
});
