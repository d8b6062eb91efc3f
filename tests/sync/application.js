// Stands for the application: seeded random writes to every table. Ids are few, so that rows meet.

import { randomFractions } from "../support/seed.js";

export const START = Date.UTC(2024, 0, 1);
export const END = Date.UTC(2025, 5, 1);

export function application(stream) {
  const fraction = randomFractions(stream);
  const upTo = (most) => 1 + Math.floor(fraction() * most);
  const pick = (...items) => items[upTo(items.length) - 1];
  const maybe = (value, share = 0.85) => (fraction() < share ? value : null);
  const time = () => new Date(START + upTo(END - START)).toISOString().replace("Z", `${upTo(9)}00Z`);
  const text = () => pick("plain", 'a "quoted", text', "two\nlines", " padded ", "NULL", "o'clock\\", "日本語", "");

  const most = { user: 10, group: 6, project: 8, issue: 120, note: 80, request: 100, deployment: 150, event: 2500 };
  const any = (name) => upTo(most[name]);
  const visibility = () => pick(0, 10, 20);
  const target = () =>
    pick(
      { action: 5, target_type: pick(null, "Project"), target_id: null },
      { action: pick(1, 3, 4), target_type: pick("Issue", "WorkItem"), target_id: any("issue") },
      { action: pick(1, 3, 7, 12), target_type: "MergeRequest", target_id: any("request") },
      { action: 6, target_type: pick("Note", "DiffNote"), target_id: any("note") },
      {
        action: pick(1, 2),
        target_type: pick("WikiPage::Meta", "Issue", "DesignManagement::Design"),
        target_id: upTo(3),
        fingerprint: `\\x0${upTo(3)}`,
      },
    );

  /** By table: how many rows it has at most, and the row of a number. */
  const tables = {
    users: [
      most.user,
      (id) => ({
        id,
        username: `user${id}.${upTo(9)}`,
        name: text(),
        external: id % 3 === 0,
        private_profile: id === 3,
        state: id === 5 ? "blocked" : "active",
      }),
    ],
    namespaces: [
      most.group,
      (id) => ({ id, parent_id: id > 1 ? maybe(upTo(id - 1)) : null, path: `g${id}`, visibility_level: visibility() }),
    ],
    projects: [
      most.project,
      (id) => ({ id, namespace_id: any("group"), path: `p${id}`, visibility_level: visibility() }),
    ],
    project_features: [
      most.project,
      (id) => ({
        id,
        project_id: id,
        ...Object.fromEntries(
          ["repository", "issues", "merge_requests", "wiki"].map((name) => [
            `${name}_access_level`,
            pick(0, 10, 10, 20, 20, null),
          ]),
        ),
      }),
    ],
    project_authorizations: [
      50,
      () => ({ user_id: any("user"), project_id: any("project"), access_level: pick(10, 15, 20, 30) }),
    ],
    work_item_types: [2, (id) => ({ id, name: id === 1 ? "Issue" : "Incident" })],
    issues: [
      most.issue,
      (id) => ({
        id,
        project_id: maybe(any("project"), 0.95),
        author_id: maybe(any("user")),
        state_id: upTo(2),
        confidential: fraction() < 0.4,
        work_item_type_id: upTo(2),
        created_at: time(),
        closed_at: maybe(time()),
      }),
    ],
    notes: [
      most.note,
      (id) => ({
        id,
        noteable_type: pick("Issue", "Commit", "MergeRequest"),
        noteable_id: any("issue"),
        internal: fraction() < 0.3,
      }),
    ],
    merge_requests: [
      most.request,
      (id) => ({
        id,
        target_project_id: any("project"),
        author_id: any("user"),
        state_id: upTo(3),
        created_at: time(),
      }),
    ],
    merge_request_metrics: [
      most.request,
      (id) => ({ id, merge_request_id: id, merged_at: maybe(time()), latest_closed_at: maybe(time()) }),
    ],
    labels: [6, (id) => ({ id, title: pick("bug", "bug", "S1", "S2"), color: text() })],
    label_links: [
      500,
      (id) => ({ id, label_id: upTo(6), target_type: pick("Issue", "MergeRequest"), target_id: any("issue") }),
    ],
    environments: [12, (id) => ({ id, project_id: any("project"), name: text(), tier: pick(0, 0, 1, null) })],
    deployments: [
      most.deployment,
      (id) => ({
        id,
        project_id: any("project"),
        environment_id: upTo(12),
        status: pick(2, 2, 2, 3),
        ref: text(),
        sha: String(upTo(1e9)),
        finished_at: maybe(time(), 0.95),
      }),
    ],
    deployment_merge_requests: [300, () => ({ deployment_id: any("deployment"), merge_request_id: any("request") })],
    events: [
      most.event,
      (id) => ({
        id,
        project_id: maybe(any("project")),
        group_id: maybe(any("group"), 0.5),
        author_id: any("user"),
        fingerprint: null,
        ...target(),
        created_at: time(),
      }),
    ],
  };

  const literal = (value) => (typeof value === "string" ? `'${value.replaceAll("'", "''")}'` : String(value));
  const insert = (table, rows) =>
    `INSERT INTO ${table} (${Object.keys(rows[0])})
     VALUES ${rows.map((row) => `(${Object.values(row).map(literal)})`)} ON CONFLICT DO NOTHING`;
  const update = (table, { id, ...row }) =>
    `UPDATE ${table} SET (${Object.keys(row)}) = ROW(${Object.values(row).map(literal)}) WHERE id = ${id}`;

  function write() {
    const table = pick(...Object.keys(tables), ...Array(10).fill("events"));
    const [size, make] = tables[table];
    const row = make(upTo(size));
    const [[first, value], [second, other]] = Object.entries(row);
    if (!row.id) {
      const where = `WHERE ${first} = ${value} AND ${second} IN (${other}, ${other + 1})`;
      return pick(insert(table, [row]), insert(table, [row]), `DELETE FROM ${table} ${where}`);
    }
    // The queries name these, and users never come back.
    if (size < 12) return update(table, row);
    const unused = 10_000 + upTo(1e9);
    return pick(
      insert(table, [row]),
      update(table, row),
      update(table, row),
      `DELETE FROM ${table} WHERE id = ${row.id}`,
      table === "events" ? `UPDATE events SET id = ${unused} WHERE id = ${row.id}` : insert(table, [row]),
    );
  }

  return {
    pick,
    upTo,
    fill: () =>
      Object.entries(tables)
        .map(([table, [size, make]]) =>
          insert(
            table,
            Array.from({ length: size }, (_, i) => make(i + 1)),
          ),
        )
        .join(";\n"),
    writes: (count) => Array.from({ length: count }, write).join(";\n"),
    /** Touches no row that `writes` does, so it may stay uncommitted meanwhile. */
    lateWrites() {
      const event = () => tables.events[1](most.event + upTo(20));
      return [insert("events", [event(), event()]), update("events", event())].join(";\n");
    },
  };
}
