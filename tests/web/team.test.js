import assert from "node:assert/strict";
import { describe, it as plainIt } from "node:test";
import { startGuarded } from "../access/fixtures.js";
import { declined } from "../errors/fixtures.js";
import { traceId } from "../support/otlp.js";
import { settles } from "../support/server.js";
import { assertAccessible, button, launchChromium, usePages } from "./browser.js";
import { startProxy } from "./proxy.js";
import { results, tableRows } from "./views.js";

const rows = async (page) => (await tableRows(page)).join("\n");

plainIt("a person signs in through a proxy, takes an error, changes tenant and makes a token", async (test) => {
  const secret = "the-secret-of-the-proxy";
  const server = await startGuarded({
    args: ["--proxy-secret", secret, "--proxy-role", "engineers=shop:member", "--proxy-role", "leads=lab:admin"],
  });
  const browser = await launchChromium();
  test.after(() => Promise.all([browser.close(), server.stop()]));
  await server.api.as({ tenant: "shop" }).send([declined(1), { trace: 2, status: "error", start: Date.now() }]);
  const url = await startProxy(test, server, secret, { email: "ada@example.com", groups: ["engineers", "leads"] });
  const context = await browser.newContext({ extraHTTPHeaders: { "X-Forwarded-Email": "forged@example.com" } });
  const page = await context.newPage();

  await page.goto(`${url}/errors`);
  await page.getByRole("link", { name: /CardError/ }).click();
  await button(page, "Take it").click();
  await page.getByText("ada@example.com assigned it to ada@example.com").waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Back to the errors" }).click();
  await button(page, "Mine").click();
  await settles(() => results(page).count(), 1);

  await page.getByLabel("Tenant").selectOption("lab");
  await page.waitForURL(/tenant=lab/);
  await page.getByRole("link", { name: "Team" }).click();
  await page.getByRole("link", { name: "Tokens" }).click();
  await page.getByLabel("Name").pressSequentially("Grafana?/jk");
  await button(page, "Make a token").click();
  await page.getByText(/^sf_/).waitFor();
  await assertAccessible(page);
  await page.getByRole("link", { name: "Audit" }).click();
  await settles(() => rows(page), /ada@example.com token.create \w+ read Grafana\?\/jk/);

  const other = await context.newPage();
  await other.setContent(`<form method="post" action="${url}/api/v1/erase"><button>Go</button></form>`);
  const [reply] = await Promise.all([other.waitForResponse(/erase/), button(other, "Go").click()]);
  assert.equal(reply.status(), 403);
});

describe("the team's pages", () => {
  const it = usePages({ spans: [declined(1)] });

  it("pin a trace, and show what each service costs", async (page) => {
    await page.goto(`/trace/${traceId(1)}`);
    await button(page, "Pin").click();
    await button(page, "Unpin").waitFor();
    await page.goto("/pins");
    await settles(() => rows(page), /^charge .* pay/);
    await page.getByRole("link", { name: "Usage" }).click();
    await settles(() => rows(page), /^pay 1 1 0 \d+/);
    await assertAccessible(page);
    await button(page, "Tenants").click();
    await page.getByText(/are enough for all that is kept/).waitFor();
  });
});
