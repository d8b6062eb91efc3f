// Random questions against a plain model, while spans arrive, merge, expire and are erased. The tenants share the
// store's parts. They take turns to be changed, and the others are asked meanwhile. scripts/soak asks many more.

import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { isDeepStrictEqual } from "node:util";
import { Model } from "../api/tempo/model.js";
import { randomFractions } from "../support/seed.js";
import { startServer, until } from "../support/server.js";
import * as figures from "./figures.js";
import { iso } from "./filters.js";
import * as lists from "./lists.js";
import { EXPIRY, Tenant } from "./tenant.js";

const QUESTIONS = Number(process.env.SOAK_QUESTIONS ?? 400);
const QUESTIONS_A_STORE = Math.min(QUESTIONS, 2500);
const QUESTIONS_A_CHANGE = 20;
const ASKERS = 2;
const KINDS = Object.values({ ...figures, ...lists });

const toLine = (value) => JSON.stringify(value);

async function answerTo(api, { path, query, pages = 1, mayBeGone, read }) {
  const bodies = [];
  do {
    const cursor = bodies.at(-1)?.next_cursor;
    const reply = await api.request("GET", path, { query: { ...query, ...(cursor && { cursor }) } });
    if (reply.status === 404 && mayBeGone) return read();
    assert.equal(reply.status, 200, `${path} with ${JSON.stringify(query)}: ${reply.text}`);
    bodies.push(reply.body ?? reply.text);
  } while (bodies.length < pages && bodies.at(-1).next_cursor);
  return read(...bodies);
}

/** One store's life, in which its oldest day expires. */
class Life {
  #hasExpired = false;
  asked = 0;
  changes = 0;

  constructor(number) {
    // How many questions a turn has depends on timing. With numbers of their own, the changes repeat under one seed.
    const modelFor = (stream) => new Model(randomFractions(1000 * number + stream));
    this.model = modelFor(0);
    this.tenants = ["a", "b", "c"].map((name, i) => new Tenant(name, modelFor(i + 1)));
  }

  async begin() {
    const first = await startServer();
    for (const tenant of this.tenants) await tenant.fill(first.api.as({ tenant: tenant.name }));
    await first.stop();
    for (const tenant of this.tenants) tenant.isExpiring = true;
    this.everStored = this.tenants.flatMap((tenant) => tenant.spans);
    this.expiresAt = Date.now() + this.model.random() * 10 * QUESTIONS_A_STORE;
    const retention = `${Math.ceil((this.expiresAt - EXPIRY) / 1000)}s`;
    this.server = await startServer({ data: first.data, args: ["--retention", retention, "--drop-older"] });
  }

  #apiOf = (tenant) => this.server.api.as({ tenant: tenant.name });

  #anyQuestion(tenant) {
    return this.model.pick(KINDS)({ model: this.model, tenant, spans: this.everStored });
  }

  /** One that is under way while the day is dropped may see a part of that day, and is asked again. */
  async #check(tenant, question = this.#anyQuestion(tenant)) {
    const mayOverlap = !this.#hasExpired;
    const [answer, expected] = [await answerTo(this.#apiOf(tenant), question), question.expected(tenant.traces)];
    if (mayOverlap && Date.now() > this.expiresAt && !isDeepStrictEqual(answer, expected)) {
      await this.awaitExpiry();
      return this.#check(tenant, question);
    }
    const asked = { tenant: tenant.name, changes: this.changes, path: question.path, ...question.query };
    assert.ok(isDeepStrictEqual(answer, expected), [asked, answer, expected].map(toLine).join("\n"));
    this.asked++;
  }

  async awaitExpiry() {
    const day = iso(EXPIRY - 1).slice(0, 10);
    await until(async () => (await this.server.api.get("store/days")).days.every((each) => each.day !== day));
    if (this.#hasExpired) return;
    this.#hasExpired = true;
    for (const tenant of this.tenants) tenant.expire();
  }

  /** Changes one tenant, and asks the others until that is done. Its own answers may be of before or after. */
  async turn() {
    const changing = this.tenants[this.changes++ % this.tenants.length];
    const others = this.tenants.filter((tenant) => tenant !== changing);
    let isDone = false;
    const change = changing.change(this.#apiOf(changing)).finally(() => (isDone = true));
    const enough = this.asked + QUESTIONS_A_CHANGE;
    const ask = async () => {
      while (!isDone || this.asked < enough) await this.#check(this.model.pick(others));
    };
    const askChanging = () => answerTo(this.#apiOf(changing), this.#anyQuestion(changing));
    await Promise.all([
      change,
      sleep(this.model.random() * 50).then(askChanging),
      ...Array.from({ length: ASKERS }, ask),
    ]);
  }
}

test("every answer is the model's while spans arrive, merge, expire and are erased", async (t) => {
  const totals = { stores: 0, asked: 0, changes: 0 };
  while (totals.asked < QUESTIONS) {
    const life = new Life(totals.stores++);
    await life.begin();
    while (life.asked < 0.8 * QUESTIONS_A_STORE) await life.turn();
    await life.awaitExpiry();
    while (life.asked < QUESTIONS_A_STORE) await life.turn();
    assert.deepEqual(await life.server.api.post("store/verify"), { sound: true, findings: [] });
    await life.server.stop();
    totals.asked += life.asked;
    totals.changes += life.changes;
  }
  t.diagnostic(`${totals.asked} questions and ${totals.changes} changes in ${totals.stores} stores`);
});
