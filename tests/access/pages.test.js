import assert from "node:assert/strict";
import { describe } from "node:test";
import { button, settles, texts, usePages } from "../web/browser.js";
import { ADMIN_TOKEN, holderOf } from "./fixtures.js";

async function signIn(page, token) {
  await page.getByLabel("Token").fill(token);
  await button(page, "Sign in").click();
}

describe("the pages of a server with tokens", () => {
  const it = usePages({ args: ["--admin-token", ADMIN_TOKEN] });
  const asAdmin = (server) => ({ api: server.api.as({ token: ADMIN_TOKEN }) });

  it("ask for one, open the link, and ask again once it is revoked", async (page, server) => {
    const admin = asAdmin(server);
    const [sender, reader] = [await holderOf(admin, "acme", "ingest"), await holderOf(admin, "acme", "read")];
    await sender.send([{ trace: 7, name: "pack the parcel" }]);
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

    await admin.api.as({ tenant: "acme" }).expect("DELETE", `tokens/${reader.id}`);
    await page.getByRole("link", { name: "Traces" }).first().click();
    await page.getByText("no longer valid").waitFor();
  });

  it("show the operator the status as it changes, until signing out", async (page, server) => {
    await page.goto("/status");
    await signIn(page, ADMIN_TOKEN);
    const rowsOf = (name) => texts(page.getByRole("region", { name, exact: true }).getByRole("row"));
    await settles(async () => (await rowsOf("Rollup")).join("\n"), /^facets_hourly (\d) of \1 day/m);
    await asAdmin(server).api.send([{ id: 0 }, { id: 0 }]);
    await settles(async () => (await rowsOf("Ingest")).join("\n"), /^spans rejected the span id is empty.* 2$/m);

    await button(page, "Sign out").click();
    await page.getByText("Paste a read or admin token").waitFor();
  });
});
