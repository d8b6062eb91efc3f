import { describe } from "node:test";
import { settles } from "../support/server.js";
import { assertAccessible, usePages } from "./browser.js";
import { minutesAgo, SHOP, trace } from "./fixtures.js";
import { total } from "./views.js";

describe("the service map", () => {
  const lookup = { kind: "client", service: "cart", attributes: { "db.system": "redis", "server.address": "kv" } };
  const crowd = Array.from({ length: 200 }, (_, i) => ({ id: i + 1, parent: i >> 2 || undefined, service: `s${i}` }));
  const it = usePages({ spans: [...SHOP, ...trace(5, minutesAgo(5), [lookup]), ...trace(6, minutesAgo(100), crowd)] });

  it("leads from an edge to its traces", async (page) => {
    for (const [name, found] of [
      [/^checkout to payment: 12 calls, 1 error/, "12 spans"],
      [/^cart to redis\/kv/, "1 span"],
    ]) {
      await page.goto("/services?view=map");
      await page.getByRole("link", { name }).click();
      await settles(() => total(page), found);
    }
  });

  it("draws only the busiest edges of 200 services, and all of one", async (page) => {
    await page.goto("/services?view=map&from=now-3h");
    await page.getByText("These are 60 of 202 edges").waitFor();
    await assertAccessible(page);
    await page.goto("/service?service=s9&from=now-3h");
    await settles(() => page.getByRole("link", { name: / to s/ }).count(), 5);
  });
});
