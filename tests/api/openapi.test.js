// Holds docs/openapi.yaml against the program. Each operation is called, in the file's order, with its own examples.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, before, describe, it } from "node:test";
import Ajv from "ajv/dist/2020.js";
import { parse } from "yaml";
import { startReceiver } from "../alerts/receivers.js";
import { startServer } from "../support/server.js";
import { storeSamples } from "./samples.js";

const FILE = parse(readFileSync(new URL("../../docs/openapi.yaml", import.meta.url), "utf8"));
const TOKEN = "the-configured-admin-token";
const cleanups = [];
/** Lists that are empty unless something is wrong, or was done before. */
const FAULT_LISTS = ["warnings", "problems", "ignored_columns", "findings", "built", "merged"];

/** The node with each `$ref` replaced by what it points to. */
function resolved(node, root = node) {
  if (node === null || typeof node !== "object") return node;
  if (Array.isArray(node)) return node.map((item) => resolved(item, root));
  if (!node.$ref) return Object.fromEntries(Object.entries(node).map(([key, value]) => [key, resolved(value, root)]));
  const [, , kind, name] = node.$ref.split("/");
  return resolved(root.components[kind][name] ?? assert.fail(`${node.$ref} points nowhere`), root);
}

/** The file lets replies grow. This schema refuses a field that isn't documented yet. */
function closed(schema, isPart = false) {
  const copy = { ...schema };
  if (schema.items) copy.items = closed(schema.items);
  if (schema.allOf) copy.allOf = schema.allOf.map((part) => closed(part, true));
  if (typeof schema.additionalProperties === "object") copy.additionalProperties = closed(schema.additionalProperties);
  if (schema.properties) {
    copy.properties = Object.fromEntries(Object.entries(schema.properties).map(([key, field]) => [key, closed(field)]));
  }
  return isPart ? copy : { ...copy, unevaluatedProperties: false };
}

const ajv = new Ajv({ strictTypes: false, allErrors: true, code: { optimize: false } });
function assertFits(schema, value) {
  const validate = ajv.compile(closed(schema));
  assert.ok(
    validate(value),
    JSON.stringify(validate.errors?.slice(0, 5), ["instancePath", "message", "params", "unevaluatedProperty"]),
  );
}

function assertDocumented(content, reply) {
  if (!content) return assert.equal(reply.text, "");
  const type = reply.headers.get("Content-Type").split(";")[0];
  assert.ok(content[type], `${type} is not documented`);
  if (content[type].schema) assertFits(content[type].schema, reply.body);
}

const operations = Object.entries(resolved(FILE).paths).flatMap(([path, methods]) =>
  Object.entries(methods).map(([method, operation]) => ({
    ...{ method: method.toUpperCase(), path, parameters: [], scope: operation.security[0]?.token[0] ?? "none" },
    ...operation,
  })),
);

let server, generatedIds;
before(async () => {
  server = await startServer({
    args: [
      "--admin-token",
      TOKEN,
      "--alert-interval",
      "1s",
      "--receiver",
      `on-call=webhook:${(await startReceiver({ after: (end) => cleanups.push(end) })).url}`,
    ],
    token: TOKEN,
  });
  generatedIds = await storeSamples(server.api);
});
after(() => Promise.all([server?.stop(), ...cleanups.map((end) => end())]));

function call({ method, path, parameters, requestBody }, { api = server.api, query: more } = {}) {
  const examples = (place) =>
    Object.fromEntries(
      parameters.filter((one) => one.in === place && "example" in one).map(({ name, example }) => [name, example]),
    );
  const filled = path.replace(
    /\{(\w+)\}/g,
    (_, name) => generatedIds[path.slice(0, path.indexOf("}") + 1)] ?? examples("path")[name],
  );
  const [type, { example, schema } = {}] = Object.entries(requestBody?.content ?? {})[0] ?? [];
  if (schema) assertFits(schema, example);
  return api.request(method, filled, {
    query: { ...examples("query"), ...more },
    headers: { ...examples("header"), ...(type && { "Content-Type": type }) },
    body: typeof example === "string" ? example : JSON.stringify(example),
  });
}

it("is served, without a token", async () => {
  assert.deepEqual(await server.api.as({ token: undefined }).get("openapi.json"), FILE);
});

it("has every HTTP route with its scope, and no other", async () => {
  const lines = (routes) => routes.map(({ method, path, scope }) => `${method} ${path} (${scope})`);
  const served = lines((await server.api.get("routes")).routes.filter(({ method }) => method !== "GRPC"));
  const documented = lines(operations);
  assert.deepEqual(
    {
      undocumented: served.filter((line) => !documented.includes(line)),
      gone: documented.filter((line) => !served.includes(line)),
    },
    { undocumented: [], gone: [] },
  );
  assert.equal(new Set(operations.map(({ operationId }) => operationId)).size, operations.length);
});

for (const operation of operations) {
  describe(`${operation.method} ${operation.path}`, () => {
    const { default: failure, ...successes } = operation.responses;

    it("answers as documented", async () => {
      const reply = await call(operation);
      assert.ok(successes[reply.status], `${reply.status}: ${reply.text}`);
      assertDocumented(successes[reply.status].content, reply);
      // An empty list would fit any schema.
      const empty = Object.keys(reply.body ?? {}).filter(
        (key) => Array.isArray(reply.body[key]) && !reply.body[key].length,
      );
      assert.deepEqual(
        // Only a person has tenants of their own.
        empty.filter((key) => !FAULT_LISTS.includes(key) && !(key === "tenants" && operation.path.endsWith("/whoami"))),
        [],
      );
    });

    if (operation.scope !== "none") {
      it("fails as documented", async () => {
        const reply = await call(operation, { api: server.api.as({ token: undefined }) });
        assert.equal(reply.status, 401);
        assertDocumented(failure.content, reply);
      });
    }

    if (operation.path.startsWith("/api/v1/")) {
      it("takes the documented parameters", async () => {
        const { message } = (await call(operation, { query: { unheard_of: 1 } })).body.error;
        assert.match(message, /^unknown parameter/);
        const documented = operation.parameters
          .filter((one) => one.in === "query")
          .flatMap(({ name, schema }) => (schema.properties ? [...Object.keys(schema.properties), "attr.KEY"] : name));
        assert.deepEqual(
          [...new Set(documented)].sort(),
          [...new Set(/use one of (.*)/.exec(message)?.[1].split(", "))].sort(),
        );
      });
    }
  });
}
