import assert from "node:assert/strict";
import { createHmac } from "node:crypto";
import { after, before, it } from "node:test";
import { holderOf, startGuarded } from "../../access/fixtures.js";

let server;
before(async () => (server = await startGuarded()));
after(() => server?.stop());

const at = (hour) => `2025-03-03T${hour}:00:00Z`;
const WINDOW = { from: "2025-03-03", to: "now+1m" };

/** Both senders tell one story: a push, a merge at 11 that is deployed at 14, a later one that isn't, and an incident of an hour. */
async function assertStory(tenant) {
  const api = server.api.as({ tenant });
  const [{ deployments, lead_time_s, incidents, time_to_restore_s }] = (
    await api.get("activity/dora", { ...WINDOW, project: "shop/cart", interval: "all" })
  ).points;
  assert.deepEqual([deployments, lead_time_s, incidents, time_to_restore_s], [1, 3 * 3600, 1, 3600]);
  const { users } = await api.get("activity/contributions", WINDOW);
  assert.deepEqual(
    users.map((user) => [
      user.username,
      user.pushes,
      user.merge_requests_created,
      user.merge_requests_merged,
      user.total,
    ]),
    [["ada", 1, 1, 2, 5]],
  );
  const body =
    "a: { charts: [{ type: bar, query: { issuable_type: merge_request, issuable_state: merged, collection_labels: [bug] } }] }";
  const { reports } = await api.expect("POST", "activity/insights", { body });
  assert.deepEqual(
    reports[0].charts[0].series.map(({ values }) => values[0]),
    [2, 0],
  );
}

it("GitLab's deliveries count once, in any order", async () => {
  const { token } = await holderOf(server, "lab", "ci");
  const deliver = (json, secret = token) =>
    server.api
      .as({ token: undefined })
      .request("POST", "activity/webhooks/gitlab", { json, headers: { "X-Gitlab-Token": secret } });
  const common = {
    project: { path_with_namespace: "shop/cart", default_branch: "main" },
    user: { id: 1, username: "ada" },
  };
  const request = (id, hour, action, state) => ({
    object_kind: "merge_request",
    labels: state === "merged" ? [{ title: "bug" }] : [],
    object_attributes: {
      id,
      action,
      state,
      author_id: 1,
      created_at: at(10),
      updated_at: `2025-03-03 ${hour}:00:00 UTC`,
      target_branch: "main",
      merge_commit_sha: `sha${id}`,
    },
  });
  const story = [
    { object_kind: "push", user_id: 1, user_username: "ada", ref: "refs/heads/main", before: "a", after: "b" },
    request(1, 11, "merge", "merged"),
    request(1, 10, "open", "opened"),
    request(2, 12, "merge", "merged"),
    {
      object_kind: "deployment",
      deployment_id: 5,
      status: "success",
      status_changed_at: "2025-03-03 16:00:00 +0200",
      environment: "eu",
      environment_tier: "production",
      commit_url: "https://gitlab.example/shop/cart/-/commit/sha1",
    },
    {
      object_kind: "issue",
      object_attributes: {
        id: 1,
        type: "Incident",
        action: "close",
        state: "closed",
        created_at: at(15),
        updated_at: at(16),
        closed_at: at(16),
      },
    },
    { object_kind: "pipeline" },
  ];
  for (const payload of [...story, ...story]) assert.equal((await deliver({ ...common, ...payload })).status, 200);
  await assertStory("lab");
  const late = { ...request(1, 10, "update", "opened"), labels: [{ title: "since removed" }] };
  await deliver({ ...common, ...late });
  const body =
    "a: { charts: [{ type: bar, query: { issuable_type: merge_request, issuable_state: merged, collection_labels: [since removed] } }] }";
  const { reports } = await server.api.as({ tenant: "lab" }).expect("POST", "activity/insights", { body });
  assert.equal(reports[0].charts[0].series[0].values[0], 0);
  assert.equal((await deliver(story[0], "wrong")).status, 401);
  assert.match((await deliver({ ...common, object_kind: "issue" })).text, /no \/object_attributes\/updated_at/);
});

it("GitHub's are let in by their signature, as JSON and as a form", async () => {
  const [{ id, token }, other] = [await holderOf(server, "hub", "ci"), await holderOf(server, "other", "ci")];
  function deliver(event, payload, { secret = token, asForm = false } = {}) {
    const json = JSON.stringify({
      repository: { full_name: "shop/cart", default_branch: "main" },
      sender: { id: 1, login: "ada" },
      ...payload,
    });
    const body = asForm ? String(new URLSearchParams({ payload: json })) : json;
    const headers = {
      "Content-Type": asForm ? "application/x-www-form-urlencoded" : "application/json",
      "X-GitHub-Event": event,
      "X-Hub-Signature-256": `sha256=${createHmac("sha256", secret).update(body).digest("hex")}`,
    };
    return server.api
      .as({ token: undefined })
      .request("POST", "activity/webhooks/github", { query: { token_id: id }, body, headers });
  }
  const merged = (number, hour) => ({
    action: "closed",
    pull_request: {
      id: number,
      state: "closed",
      created_at: at(10),
      updated_at: at(hour),
      merged_at: at(hour),
      merge_commit_sha: `sha${number}`,
      base: { ref: "main" },
      labels: [{ name: "bug" }],
    },
  });
  const story = [
    ["ping", {}],
    ["push", { ref: "refs/heads/main", before: "a", after: "b" }],
    ["pull_request", merged(1, 11)],
    [
      "pull_request",
      { action: "opened", pull_request: { id: 1, state: "open", created_at: at(10), updated_at: at(10), labels: [] } },
    ],
    ["pull_request", merged(2, 12)],
    [
      "deployment_status",
      {
        deployment: { id: 5, environment: "Production", sha: "sha1" },
        deployment_status: { state: "success", created_at: at(14) },
      },
    ],
    [
      "issues",
      {
        action: "closed",
        issue: {
          id: 1,
          state: "closed",
          created_at: at(15),
          updated_at: at(16),
          closed_at: at(16),
          labels: [{ name: "Incident" }],
        },
      },
    ],
  ];
  for (const asForm of [false, true])
    for (const [event, payload] of story) assert.equal((await deliver(event, payload, { asForm })).status, 200);
  await assertStory("hub");
  assert.equal((await deliver("ping", {}, { secret: other.token })).status, 401);
});

it("a signature opens no other route", async () => {
  const { id, token } = await holderOf(server, "signer", "ci");
  const body = JSON.stringify({ project: "shop/cart", environment: "prod", sha: "a" });
  const headers = { "X-Hub-Signature-256": `sha256=${createHmac("sha256", token).update(body).digest("hex")}` };
  const stranger = server.api.as({ token: undefined });
  const reply = await stranger.request("POST", "activity/deployments", { body, headers, query: { token_id: id } });
  assert.equal(reply.status, 401);
});
