// Notes what one version answers, and holds a later one to it.

import assert from "node:assert/strict";

/** Each question with its `reply`, without the part that tells what the reply cost. */
export async function answersOf(api, questions) {
  const answers = [];
  for (const { path, body } of questions) {
    const reply = await api.expect(body ? "POST" : "GET", path, { body });
    delete reply.meta;
    answers.push({ path, body, reply });
  }
  return answers;
}

/** A reply without the fields that were added after `recorded`. */
function asRecorded(reply, recorded) {
  if (reply === null || recorded === null || typeof reply !== "object" || typeof recorded !== "object") return reply;
  // Attributes have no order to keep.
  const placeOf = ({ key }) => recorded.findIndex((item) => item.key === key);
  if (reply[0]?.key) reply = [...reply].sort((one, other) => placeOf(one) - placeOf(other));
  if (Array.isArray(reply)) return reply.map((item, index) => asRecorded(item, recorded[index]));
  return Object.fromEntries(Object.keys(recorded).map((key) => [key, asRecorded(reply[key], recorded[key])]));
}

/** Each of the `recorded` questions must get its reply again. */
export async function assertAnswers(api, recorded) {
  for (const [index, { path, reply }] of (await answersOf(api, recorded)).entries()) {
    // Format 5 lacks this table, so it must be empty.
    reply.tables &&= reply.tables.filter(({ name, rows }) => name !== "project_features" || rows > 0);
    assert.deepEqual({ [path]: asRecorded(reply, recorded[index].reply) }, { [path]: recorded[index].reply });
  }
}
