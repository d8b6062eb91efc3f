import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, it } from "node:test";
import { toLogs } from "../errors/fixtures.js";
import { scratchFolder, until } from "../support/server.js";
import { putRule, recentSpans, startAlerting, startReceiver } from "./receivers.js";

const SILENCE = { on: "spans", below: 1 };

async function startAlertmanager(test) {
  const folder = scratchFolder();
  writeFileSync(join(folder, "config.yml"), "route: { receiver: none }\nreceivers: [{ name: none }]\n");
  const args = [
    "--config.file=config.yml",
    "--storage.path=.",
    "--web.listen-address=127.0.0.1:0",
    "--cluster.listen-address=",
  ];
  const child = spawn("prometheus-alertmanager", args, { cwd: folder });
  test.after(() => child.kill("SIGKILL"));
  let log = "";
  child.stderr.on("data", (text) => (log += text));
  return `http://${(await until(() => /Listening on" address=(\S+)/.exec(log)))[1]}`;
}

describe("a notification", { concurrency: 3 }, () => {
  it("is sent until it is accepted, under one id, even after kill -9", async (test) => {
    const hook = await startReceiver(test, 500);
    const receivers = { hook: `webhook:${hook.url}` };
    const first = await startAlerting(test, receivers);
    await putRule(first.api, "quiet", { ...SILENCE, receiver: "hook" });
    await until(async () => (await first.api.metric('spanfold_alert_receiver_failing{receiver="hook"}')) === 1);
    const status = await first.api.get("status");
    assert.deepEqual(
      status.store.alert_troubles.map(({ receiver, waiting }) => [receiver, waiting]),
      [["hook", 1]],
    );
    assert.doesNotMatch(JSON.stringify(status) + first.output.stderr + first.output.stdout, /secret-path/);
    await first.kill();

    hook.answer = 204;
    const { api } = await startAlerting(test, receivers, { data: first.data });
    await until(async () => (await api.metric('spanfold_alert_notifications_waiting{receiver="hook"}')) === 0);
    assert.equal(new Set(hook.bodies.map(({ id }) => id)).size, 1);
    await until(async () => (await api.get("status")).store.alert_troubles.length === 0);
  });

  it("waits for no other receiver, and follows no redirect", async (test) => {
    const [good, elsewhere, hanging] = await Promise.all([
      startReceiver(test),
      startReceiver(test),
      startReceiver(test, () => {}),
    ]);
    const moved = await startReceiver(test, (response) => response.writeHead(307, { Location: elsewhere.url }).end());
    const receivers = Object.fromEntries(
      Object.entries({ hanging, moved, good }).map(([name, { url }]) => [name, `webhook:${url}`]),
    );
    const { api, cli } = await startAlerting(test, receivers);
    await putRule(api, "hanging", { ...SILENCE, receiver: "hanging" });
    await hanging.gets(Boolean);
    await putRule(api, "good", { ...SILENCE, receiver: "good" });
    await good.gets(Boolean);
    assert.equal(hanging.bodies.length, 1);

    const { code, stderr } = await cli(["alerts", "test", "moved"]);
    assert.deepEqual([code > 0, elsewhere.bodies], [true, []]);
    assert.match(stderr, /307/);
    assert.equal((await cli(["alerts", "test", "good"])).stdout, "The test was taken.\n");
  });

  it("of a hundred new groups is one Slack message, in which users' text is escaped", async (test) => {
    const slack = await startReceiver(test);
    const { api } = await startAlerting(test, { chat: `slack:${slack.url}` });
    await putRule(api, "new", { on: "new_error", receiver: "chat" });
    const fault = (n) => ({
      time: Date.now(),
      body: "<!channel> *now* ".repeat(500),
      attributes: { "error.fingerprint": `fault ${n}` },
    });
    await api.post("/v1/logs", toLogs(Array.from({ length: 100 }, (_, n) => fault(n))));
    const { text, blocks } = await slack.gets(Boolean);
    assert.match(text, /the first of 100 alerts$/);
    assert.ok(blocks.length <= 50);
    assert.match(blocks[0].text.text, /&lt;!channel&gt;/);
    for (const block of blocks.filter(({ type }) => type === "section"))
      assert.ok(block.text.type === "plain_text" && block.text.text.length <= 3000);
    assert.doesNotMatch(JSON.stringify(blocks), /<!channel/);
  });

  it("that is refused for its content holds up none that would have shared its message", async (test) => {
    const slack = await startReceiver(test, (response) => {
      const isRefused = JSON.stringify(slack.bodies.at(-1)).includes("poison");
      if (!isRefused) slack.taken = slack.bodies.at(-1);
      response.writeHead(isRefused ? 400 : 200).end();
    });
    const { api } = await startAlerting(test, { chat: `slack:${slack.url}` });
    await api.send(["poison", "sound"].flatMap((service) => recentSpans(1, { service })));
    await putRule(api, "busy", { on: "spans", above: 0, by: "service", receiver: "chat" });
    assert.match((await until(() => slack.taken)).text, /service=sound/);
  });

  it("of what is firing goes to a rule's new receiver", async (test) => {
    const [first, second] = [await startReceiver(test), await startReceiver(test)];
    const { api } = await startAlerting(test, { first: `webhook:${first.url}`, second: `webhook:${second.url}` });
    await putRule(api, "quiet", { ...SILENCE, receiver: "first" });
    await first.gets(Boolean);
    await putRule(api, "quiet", { ...SILENCE, receiver: "second" });
    assert.equal((await second.gets(Boolean)).state, "firing");
  });

  it("reaches Alertmanager, again for as long as it fires", async (test) => {
    const url = await startAlertmanager(test);
    const active = async () => (await fetch(`${url}/api/v2/alerts`)).json();
    const { api } = await startAlerting(test, { manager: `alertmanager:${url}` });
    await putRule(api, "quiet", { ...SILENCE, receiver: "manager", labels: { severity: "page" } });
    const first = await until(async () => (await active())[0]);
    assert.deepEqual(first.labels, { alertname: "quiet", tenant: "default", severity: "page" });
    await until(async () => (await active())[0].endsAt > first.endsAt);
    await api.send(recentSpans(1));
    await until(async () => (await active()).length === 0);
  });

  it("can't go to a receiver that the server has lost, and the rule says so", async (test) => {
    const first = await startAlerting(test, { hook: `webhook:${(await startReceiver(test)).url}` });
    await putRule(first.api, "busy", { on: "spans", above: 1, receiver: "hook" });
    await first.stop();
    const { api } = await startAlerting(test, {}, { data: first.data });
    assert.match(await until(async () => (await api.get("alerts/rules")).rules[0].trouble), /named with --receiver/);
    await until(async () => (await api.metric("spanfold_alert_rules_failing")) === 1);
  });
});
