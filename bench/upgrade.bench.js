import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { storeEnvironment } from "../tests/support/clickhouse.js";
import { startCluster } from "../tests/support/cluster.js";
import { run as runCommand, scratchFolder, succeed } from "../tests/support/server.js";
import { answersOf, assertAnswers } from "../tests/upgrade/answers.js";
import { ADMIN_TOKEN, fillTenant, questionsFor } from "../tests/upgrade/contents.js";
import { diskBytes, secondsFor } from "./support/measure.js";
import { asQuery, DAY, lastOf, pickTrace, ragged } from "./support/queries.js";
import { IN_BULK, loadSpans } from "./support/spans.js";

export const about = "20M spans in a day from the --release: upgraded in place and restored, on both engines";
export const onlyByName = true;

const GUARDED = { token: ADMIN_TOKEN, args: ["--admin-token", ADMIN_TOKEN] };

function questionsAbout(load) {
  const filters = ["", "&service=checkout", "&error=true", "&attr.db.namespace=shop", "&min_duration=300ms"];
  const paths = filters.flatMap((filter, i) => {
    const query = new URLSearchParams(asQuery(ragged(load.window, i))) + filter;
    return ["traces", "spans", "facets", "timeseries"].map((route) => `${route}?${query}`);
  });
  const traces = Array.from({ length: 100 }, (_, i) => `traces/${pickTrace(load, i)}`);
  return [...paths, ...traces].map((path) => ({ path }));
}

/** Leaves out what the changelog corrects: percentiles, and echoes, which are now asked for. */
async function record(api, questions) {
  const text = JSON.stringify(await answersOf(api, questions), (key, value) =>
    /^p\d+_ns$/.test(key) ? undefined : value,
  );
  return JSON.parse(text).map((answer) => ({ ...answer, path: answer.path.replace(/^errors.*/, "$&&echo=true") }));
}

/** Fills an embedded store of the release. Gives its folder, its backup, and a check of a server that has its data. */
async function fillRelease({ scale, report, serve, options }) {
  const open = await serve({ program: options.release, args: ["--retention", "90d"] });
  const load = await loadSpans(open, { spans: 20e6 * scale, window: lastOf(DAY), ...IN_BULK });
  await open.stop();

  const old = await serve({ ...GUARDED, program: options.release, data: open.data });
  const [team, now] = [old.api.as({ tenant: "team" }), Date.now()];
  const tokens = await fillTenant(team, now);
  const errors = { path: `errors?${new URLSearchParams(asQuery(load.window))}` };
  const answers = {
    team: await record(team, await questionsFor(team, now)),
    default: await record(old.api, [...questionsAbout(load), errors]),
  };
  const backup = join(scratchFolder(), "spanfold.backup");
  report.add("The release's backup", await secondsFor(() => succeed(old.cli(["backup", "--output", backup]))), "s");
  report.add("Its file", statSync(backup).size / 1e6, "MB");
  await old.stop();

  const assertWhole = async (server) => {
    for (const [tenant, recorded] of Object.entries(answers)) await assertAnswers(server.api.as({ tenant }), recorded);
    const statusWith = async (token) => (await server.api.as({ token }).request("GET", "whoami")).status;
    assert.deepEqual([await statusWith(tokens.viewer), await statusWith(tokens.revoked)], [200, 401]);
  };
  return { data: old.data, backup, assertWhole };
}

async function upgradeInPlace({ report, serve }, name, { data, cluster, assertWhole }) {
  const folders = cluster ? cluster.nodes.map((node) => node.folder) : [data];
  const megabytes = () => folders.reduce((sum, folder) => sum + diskBytes(folder) / 1e6, 0);
  const sizes = [megabytes()];
  let server;
  report.add(
    `${name}: the first start`,
    await secondsFor(async () => (server = await serve({ ...GUARDED, data, cluster }))),
    "s",
  );
  const convert = async () => {
    while ((await server.api.get("extent")).meta.unconverted_days) {
      await sleep(3000);
      sizes.push(megabytes());
    }
  };
  report.add(`${name}: the conversion`, await secondsFor(convert), "s");
  await assertWhole(server);
  report.add(`${name}: \`verify\``, await secondsFor(() => succeed(server.cli(["verify"]))), "s");
  await server.stop();
  for (const [when, size] of Object.entries({ before: sizes[0], "at most": Math.max(...sizes), after: megabytes() }))
    report.add(`${name}: disk ${when}`, size, "MB");
}

const restore = (backup, data, cluster, program) =>
  succeed(runCommand(["restore", backup, "--data", data], { program, env: storeEnvironment(data, cluster) }));

async function restoreAnew({ report, serve }, name, { backup, cluster, assertWhole }) {
  const data = scratchFolder();
  report.add(`${name}: \`restore\``, await secondsFor(() => restore(backup, data, cluster)), "s");
  const server = await serve({ ...GUARDED, data, cluster });
  await assertWhole(server);
  await server.stop();
}

export async function run(context) {
  assert.ok(context.options.release, "give --release");
  const release = await fillRelease(context);
  await upgradeInPlace(context, "Embedded", release);
  await restoreAnew(context, "Embedded", release);

  const [cluster, data] = [await startCluster(), scratchFolder()];
  await restore(release.backup, data, cluster, context.options.release);
  await upgradeInPlace(context, "Two shards", { ...release, data, cluster });
  await restoreAnew(context, "Two shards", { ...release, cluster });
  await cluster.stop();
}
