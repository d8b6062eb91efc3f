// Real minified builds, uploaded in each of the three ways, and Sentry's SDK in Chromium.

import { sentryVitePlugin } from "@sentry/vite-plugin";
import { build as esbuild } from "esbuild";
import assert from "node:assert/strict";
import { execFile } from "node:child_process";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { after, before, it } from "node:test";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";
import { build as vite } from "vite";
import { holderOf, startGuarded } from "../access/fixtures.js";
import { scratchFolder, settles, until } from "../support/server.js";
import { eventsByGroup, eventsOf } from "./fixtures.js";
import { sendEvent } from "./kinds.js";
import { dsnOf, startSite } from "./site.js";

const MODULES = fileURLToPath(new URL("../../node_modules", import.meta.url));
Object.assign(process.env, { SENTRY_DISABLE_UPDATE_CHECK: "true", SENTRY_CLI_NO_TELEMETRY: "1" });

const CART = `export function lineTotal(item) {
  if (item) {
    return item.price.amount;
  }
}

export const couponOf = (order) =>
  order.coupon.code;
`;

let server;
before(async () => (server = await startGuarded()));
after(() => server.stop());

function project(main, padding = "") {
  const root = scratchFolder();
  writeFileSync(join(root, "cart.js"), padding + CART);
  writeFileSync(join(root, "main.js"), `import { couponOf, lineTotal } from "./cart.js";\n${main}`);
  return root;
}

it("two releases from Vite's plugin, in a browser on another origin, have one group for each fault", async (t) => {
  const [key, ci] = [await holderOf(server, "vite", "browser"), await holderOf(server, "vite", "ci")];
  const main = `import * as Sentry from "@sentry/browser";
Sentry.init({ dsn: "${dsnOf(server, key.token, 1)}", tracesSampleRate: 1, integrations: [Sentry.browserTracingIntegration()] });
Sentry.setUser({ id: location.search });
document.querySelector("#pay").addEventListener("click", function pay() {
  document.title = lineTotal({}) + lineTotal(window);
});
document.querySelector("#coupon").addEventListener("click", function redeem() {
  document.title = couponOf({}) + couponOf(window);
});`;
  let served;
  const { url: origin, page } = await startSite(t, ({ url }, response) => {
    const file = join(served, url.startsWith("/assets/") ? url : "index.html");
    response.setHeader("Content-Type", file.endsWith(".js") ? "text/javascript" : "text/html").end(readFileSync(file));
  });

  const api = server.api.as({ tenant: "vite" });
  for (const [index, name] of ["1.0.0", "1.1.0"].entries()) {
    const root = project(main, "window.added = (a) => a + 1;\n".repeat(3 * index));
    writeFileSync(
      join(root, "index.html"),
      '<button id="pay">Pay</button><button id="coupon">Coupon</button><script type="module" src="main.js"></script>',
    );
    const plugin = {
      url: server.url,
      authToken: ci.token,
      org: "shop",
      project: "web",
      release: { name },
      telemetry: false,
      silent: true,
    };
    const alias = { "@sentry/browser": join(MODULES, "@sentry/browser") };
    await vite({
      root,
      logLevel: "silent",
      resolve: { alias },
      build: { sourcemap: true },
      plugins: [sentryVitePlugin(plugin)],
    });
    served = join(root, "dist");
    await page.goto(`${origin}/?${name}`);
    for (const id of ["#pay", "#coupon"]) await page.click(id);
    await until(async () => (await api.get("errors", { version: name })).total_groups === 2);
    await until(async () => (await api.get("traces", { version: name })).traces.length > 0);
  }

  // A page load that an error interrupts is a failed span, which counts until its trace is judged.
  let groups;
  await settles(
    async () => ({ groups } = await api.get("errors")).groups.map(({ count, users }) => [count, users]),
    [
      [2, 2],
      [2, 2],
    ],
  );
  const events = (await Promise.all(groups.map((group) => eventsOf(api, group)))).flat();
  const placeOf = ({ frames }) =>
    frames.flatMap((frame) => (frame.library ? [] : `${frame.function} ${frame.file}:${frame.line}`)).join(", ");
  assert.deepEqual(events.map(placeOf).sort(), [
    "couponOf cart.js:11, redeem main.js:9",
    "couponOf cart.js:8, redeem main.js:9",
    "lineTotal cart.js:3, pay main.js:6",
    "lineTotal cart.js:6, pay main.js:6",
  ]);
  for (const {
    frames: [{ line, context }],
    has_trace: hasTrace,
    source_map_problems: problems,
  } of events) {
    assert.match(context.find((each) => each.line === line).text, /price\.amount|coupon\.code/);
    assert.deepEqual([hasTrace, problems], [true, []]);
  }
});

/** Builds for Node.js, runs the build, and gives its folder and the stack that it printed. */
async function crashOfBuild(options) {
  const root = project("try {\n  lineTotal({ couponOf });\n} catch (error) {\n  console.log(error.stack);\n}");
  const outdir = join(root, "dist");
  await esbuild({
    entryPoints: [join(root, "main.js")],
    outdir,
    bundle: true,
    minify: true,
    sourcemap: true,
    ...options,
  });
  const { stdout: stack } = await promisify(execFile)(process.execPath, [join(outdir, "main.js")]);
  return { outdir, stack };
}

async function sendCrash(api, stack, version) {
  const attributes = { "exception.type": "TypeError", "exception.stacktrace": stack };
  await api.send([
    {
      id: Date.now(),
      start: Date.now() - 1,
      resource: { "service.version": version },
      events: [{ name: "exception", attributes }],
    },
  ]);
  return (await eventsByGroup(api)).flat().sort((a, b) => b.time.localeCompare(a.time))[0];
}

const UPLOADS = {
  command: async (outdir, token) =>
    assert.equal((await server.cli(["sourcemaps", "upload", outdir, "--release", "1.0", "--token", token])).code, 0),
  "sentry-cli": (outdir, token) =>
    promisify(execFile)(
      join(MODULES, ".bin/sentry-cli"),
      [
        "--url",
        server.url,
        "sourcemaps",
        "upload",
        "--auth-token",
        token,
        "-o",
        "shop",
        "-p",
        "web",
        "--release",
        "1.0",
        outdir,
      ],
      { cwd: outdir },
    ),
};

for (const [tenant, upload] of Object.entries(UPLOADS)) {
  it(`a map from the ${tenant} applies to a printed stack of its own release and tenant`, async () => {
    const api = server.api.as({ tenant });
    const { outdir, stack } = await crashOfBuild({ sourcesContent: false });
    await upload(outdir, (await holderOf(server, tenant, "ci")).token);
    const {
      frames: [{ context, ...top }],
      minified_stack: sent,
    } = await sendCrash(api, stack, "1.0");
    assert.deepEqual(top, { function: "lineTotal", file: "cart.js", line: 3, column: 23, library: false });
    assert.deepEqual([context[2], sent], [{ line: 3, text: "    return item.price.amount;" }, stack]);

    const problemsOf = async (...crash) => (await sendCrash(...crash)).source_map_problems.join();
    assert.match(await problemsOf(api, stack, "1.1"), /main\.js had no source map by its name in the release 1\.1/);
    assert.match(
      await problemsOf(api, stack.replaceAll("main.js:1:", "main.js:7:"), "1.0"),
      /doesn't fit: it has nothing for line 7/,
    );
    assert.match(await problemsOf(api.as({ tenant: `${tenant}-neighbour` }), stack, "1.0"), /had no source map/);

    const [{ id }] = (await api.get("sourcemaps")).sourcemaps;
    assert.equal((await server.cli(["sourcemaps", "delete", id, "--tenant", tenant])).code, 0);
    assert.match(await problemsOf(api, stack, "1.0"), /had no source map/);
  });
}

it("takes inline maps and maps in sections, and names the one that is damaged", async () => {
  const api = server.api.as({ tenant: "forms" });
  const { outdir, stack } = await crashOfBuild({ sourcemap: "inline" });
  assert.ok(!existsSync(join(outdir, "main.js.map")));
  const part = { version: 3, sources: ["webpack://mill/./src/late.ts"], mappings: "AACE" };
  writeFileSync(
    join(outdir, "parts.js.map"),
    `\ufeff${JSON.stringify({ sections: [{ offset: { line: 0, column: 50 }, map: part }] })}`,
  );
  writeFileSync(join(outdir, "cut.js.map"), JSON.stringify({ ...part, mappings: "AEAA" }));
  const { code, stderr } = await server.cli(["sourcemaps", "upload", outdir, "--tenant", "forms"]);
  assert.deepEqual([code, /cut\.js.*outside its `sources`/.test(stderr)], [1, true]);

  await sendEvent(api, { type: "Error", stack: "    at a (https://mill.example/static/parts.js?v=1:1:60)" }, "0");
  assert.match((await eventsByGroup(api))[0][0].stack, /\(src\/late\.ts:2:3\)/);
  assert.equal((await sendCrash(api, stack, "")).frames[0].function, "lineTotal");
});
