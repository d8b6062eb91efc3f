import assert from "node:assert/strict";
import { after, before, it } from "node:test";
import { deflateSync } from "node:zlib";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { spanId, traceId } from "../support/otlp.js";
import { startServer } from "../support/server.js";
import { eventsByGroup, toEnvelope } from "./fixtures.js";

let server;
before(async () => (server = await startGuarded()));
after(() => server.stop());

const post = (api, ...parts) => api.request("POST", "/api/1/envelope/", { body: toEnvelope(...parts) });
const eventsIn = async (api) => (await eventsByGroup(api)).flat();

it("takes a bare event, plain or compressed, and a user by name", async () => {
  const api = server.api.as({ tenant: "bare" });
  const event = (username) => JSON.stringify({ message: "no", user: { username } });
  for (const body of [event("ada"), deflateSync(event("bo")).toString("base64")])
    await api.expect("POST", "/api/1/store/", { body });
  assert.deepEqual(
    (await eventsIn(api)).map(({ user }) => user),
    ["bo", "ada"],
  );
});

it("finds a tunnel's key in the envelope, and lets it send from any page", async () => {
  const { token } = await holderOf(server, "tunnel", "browser");
  const stranger = server.api.as({ token: undefined });
  const send = (dsn) =>
    stranger.request("POST", "/api/1/envelope/", {
      body: toEnvelope({ dsn }, "event", { message: "no" }),
      headers: { Origin: "https://mill.example" },
    });
  const reply = await send(`https://${token}:old-secret@host.example/path/1`);
  assert.deepEqual([reply.status, reply.headers.get("Access-Control-Allow-Origin")], [200, "https://mill.example"]);
  assert.deepEqual([(await send("https://nobody@host.example/1")).status, (await send()).status], [401, 401]);
  assert.equal((await eventsIn(server.api.as({ tenant: "tunnel" }))).length, 1);
});

it("without tokens, lets only pages on loopback send, and keeps secrets if told to", async (t) => {
  const open = await startServer({ args: ["--no-scrub"] });
  t.after(() => open.stop());
  const from = async (Origin, path = "/api/1/store/") =>
    (await open.api.request("POST", path, { json: { message: "pwd=a" }, headers: { Origin } })).status;
  assert.deepEqual(
    [
      await from("http://localhost:5173"),
      await from("https://mill.example"),
      await from("http://localhost:5173", "/v1/traces"),
    ],
    [200, 403, 403],
  );
  assert.equal((await eventsIn(open.api))[0].message, "pwd=a");
});

it("limits what browser tokens send, and not the tenant's other tokens", async () => {
  const [browser, ingest] = [await holderOf(server, "flood", "browser"), await holderOf(server, "flood", "ingest")];
  const large = { message: "no", extra: { filler: "x".repeat(20_000_000) } };
  assert.equal((await post(browser, {}, "attachment", large)).status, 200);
  assert.deepEqual(
    [(await post(browser, {}, "event", {})).status, (await post(ingest, {}, "event", {})).status],
    [429, 200],
  );
});

it("moves an event by its device's wrong clock, once", async () => {
  const api = server.api.as({ tenant: "clock" });
  const sent = Date.now();
  for (const header of [{ sent_at: "2001-01-01T00:10:00Z" }, { sent_at: "2001-01-01T00:10:30Z" }])
    await post(api, header, "event", { event_id: "a", message: "no", timestamp: "2001-01-01T00:00:00Z" });
  const [{ time }, ...others] = await eventsIn(api);
  assert.deepEqual(others, []);
  assert.ok(Date.parse(time) >= sent - 600_001 && Date.parse(time) <= Date.now() - 600_000, time);
});

it("stores a transaction from a wrong clock once, though its retry comes minutes later", async () => {
  const api = server.api.as({ tenant: "retried" });
  const times = { start_timestamp: "2001-01-01T00:00:00Z", timestamp: "2001-01-01T00:00:01Z" };
  const trace = { trace_id: "1".repeat(32), span_id: "1".repeat(16) };
  const send = (sentAt, ...ids) =>
    post(api, { sent_at: `2001-01-01T${sentAt}Z` }, "transaction", {
      ...{ ...times, transaction: "load", contexts: { trace } },
      spans: ids.map((id) => ({ ...times, ...trace, span_id: id.repeat(16), parent_span_id: trace.span_id })),
    });
  // To the server, an earlier `sent_at` is the same as a later arrival.
  await send("00:10:00", "2");
  await send("00:07:00", "2", "3");
  const { spans } = await api.get(`traces/${trace.trace_id}`);
  assert.deepEqual(spans.map((span) => span.span_id[0]).sort(), ["1", "2", "3"]);
});

it("keeps contexts, and scrubs secrets wherever they are", async () => {
  const api = server.api.as({ tenant: "secrets" });
  await post(api, {}, "event", {
    message: "no way into postgres://ada:hush1@db/x with password=hush2",
    request: {
      url: "https://mill.example/?access_token=hush3&page=2",
      cookies: "a=hush4",
      headers: { Authorization: "hush5" },
    },
    extra: {
      form: { Password: "hush6", rows: [{ apiKey: "hush7" }], author: "Ada" },
      reply: '{"token":"hush8"}',
      input_tokens: 5,
    },
    contexts: { os: { type: "os", name: "Plan" }, call: { headers: [["Cookie", "hush9"]] } },
    breadcrumbs: [{ message: "sent Bearer hush.10" }],
  });
  const [event] = await eventsIn(api);
  assert.doesNotMatch(JSON.stringify(event), /hush/);
  const { attributes } = event;
  assert.deepEqual(
    [attributes["os.name"], attributes["extra.form"].author, attributes["extra.input_tokens"], attributes["url.full"]],
    ["Plan", "Ada", 5, "https://mill.example/?access_token=[Filtered]&page=2"],
  );
});

it("stores transactions and streamed spans as spans", async () => {
  const api = server.api.as({ tenant: "spans" });
  const start = Math.floor(Date.now() / 1000) - 60;
  const ids = (id, parent) => ({ trace_id: traceId(1), span_id: spanId(id), parent_span_id: parent && spanId(parent) });
  await post(api, {}, "transaction", {
    ...{ transaction: "/cart", start_timestamp: start, timestamp: start + 2, release: "2.0", tags: { service: "web" } },
    contexts: { trace: { ...ids(1), op: "pageload", status: "ok" } },
    spans: [
      {
        ...ids(2, 1),
        op: "http.client",
        description: "GET /a?token=b",
        status: "unavailable",
        start_timestamp: start,
        timestamp: start + 1,
      },
    ],
  });
  const attributes = { "sentry.op": { type: "string", value: "http.server" } };
  await post(api, {}, "span", {
    items: [
      {
        ...ids(3, 2),
        name: "GET /a",
        status: "ok",
        start_timestamp: start + 0.25,
        end_timestamp: start + 0.75,
        attributes,
      },
    ],
  });
  const { spans } = await api.get(`traces/${traceId(1)}`);
  assert.deepEqual(
    spans.map(
      ({ service, name, kind, status, duration_ns: nanos }) => `${service} ${name} ${kind} ${status} ${nanos / 1e9}`,
    ),
    ["web /cart internal ok 2", "web GET /a?token=[Filtered] client error 1", "sentry-1 GET /a server ok 0.5"],
  );
});

it("counts a compressed event against the browser limit at its decompressed size", async () => {
  const api = server.api.as(await holderOf(server, "packed", "browser"));
  const body = deflateSync(JSON.stringify({ message: "no" }).padEnd(20 * 2 ** 20)).toString("base64");
  const send = async () => (await api.request("POST", "/api/1/store/", { body })).status;
  assert.deepEqual([await send(), await send()], [200, 429]);
});
