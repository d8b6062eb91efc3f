import assert from "node:assert/strict";
import { describe } from "node:test";
import { ADMIN_TOKEN, holderOf } from "../access/fixtures.js";
import { settles } from "../support/server.js";
import { assertAccessible, button, signIn, texts, usePages } from "./browser.js";

describe("the pages of a server with tokens", () => {
  const it = usePages({
    args: ["--admin-token", ADMIN_TOKEN],
    token: ADMIN_TOKEN,
    prepare: ({ api }) => api.as({ tenant: "acme" }).send([{ trace: 7, name: "pack the parcel" }]),
  });

  it("ask for one, open the link, and ask again once it is revoked", async (page, server) => {
    const [sender, reader] = [await holderOf(server, "acme", "ingest"), await holderOf(server, "acme", "read")];
    await page.goto("/trace/7");
    await signIn(page, "guess");
    await settles(() => page.getByRole("alert").innerText(), /unknown/);
    await signIn(page, sender.token);
    await settles(() => page.getByRole("alert").innerText(), /scope is ingest/);
    await signIn(page, ` ${reader.token} `);
    await page.getByText("pack the parcel").first().waitFor();

    await page.reload();
    await page.getByText("Tenant: acme").waitFor();
    // The last request of this page, which would otherwise race with the revocation.
    await page.getByText("service.name").waitFor();
    assert.equal(await page.getByRole("link", { name: "Status" }).count(), 0);
    assert.deepEqual(await page.context().cookies(), []);

    await server.api.as({ tenant: "acme" }).expect("DELETE", `tokens/${reader.id}`);
    await page.getByRole("link", { name: "Traces" }).first().click();
    await page.getByText("no longer valid").waitFor();
  });

  it("offer the operator the tenants that have what an empty page lacks", async (page, server) => {
    await server.api.as({ tenant: "globex" }).send([{ status: "error", message: "out of stock" }]);
    await page.goto("/errors");
    await signIn(page, ADMIN_TOKEN);
    await page.getByRole("link", { name: "globex 1 error" }).click();
    await page.getByText("out of stock").waitFor();
    await assertAccessible(page);
    await page.getByLabel("Tenant:").selectOption("acme");
    await page.getByText("This tenant has no errors").waitFor();
  });

  it("let a token of one tenant in through a link to another", async (page, server) => {
    const reader = await holderOf(server, "acme", "read");
    await page.goto("/?tenant=globex");
    await signIn(page, reader.token);
    await page.getByText("pack the parcel").first().waitFor();
    assert.equal(new URL(page.url()).search, "");

    await page.goto("/?tenant=globex");
    await page.getByRole("link", { name: "Open it for acme" }).click();
    await page.getByText("pack the parcel").first().waitFor();
  });

  it("point to spans from a wrong clock", async (page, server) => {
    const spans = [
      {},
      { trace: 2, name: "too early", start: 5000 },
      { trace: 3, name: "too late", start: Date.now() + 8e7 },
    ];
    await server.api.as({ tenant: "clocks" }).send(spans);
    await page.goto("/?tenant=clocks");
    await signIn(page, ADMIN_TOKEN);
    for (const [words, name] of [
      ["as early as Jan 1 1970", "too early"],
      ["as late as", "too late"],
    ]) {
      await button(page.getByRole("status").filter({ hasText: words }), "Show them").click();
      await page.getByRole("row").getByText(name).waitFor();
    }
  });

  it("show the operator the status as it changes, until signing out", async (page, server) => {
    await page.goto("/status");
    await signIn(page, ADMIN_TOKEN);
    const rowsOf = (name) => texts(page.getByRole("region", { name, exact: true }).getByRole("row"));
    await settles(async () => (await rowsOf("Rollup")).join("\n"), /^facets_hourly (\d) of \1 day/m);
    await server.api.send([{ id: 0 }, { id: 0 }]);
    await settles(async () => (await rowsOf("Ingest")).join("\n"), /^spans rejected the span id is empty.* 2$/m);

    await settles(() => page.getByRole("status").innerText(), "The server is healthy.");
    const stranger = server.api.as({ token: undefined });
    await stranger.request("POST", "/v1/traces", { json: {}, headers: { Origin: "https://<b>.example" } });
    await settles(
      async () => (await rowsOf("Refused telemetry"))[1] ?? "",
      /<b>\.example.*--cors-origin.* 403 unknown 1/,
    );
    await settles(() => page.getByRole("status").innerText(), /has refused telemetry/);
    await assertAccessible(page);

    await button(page, "Sign out").click();
    await page.getByText("Paste a read or admin token").waitFor();
  });
});
