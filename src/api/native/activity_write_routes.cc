#include <functional>
#include <memory>

#include "activity/files/upload.h"
#include "activity/layout/writer.h"
#include "api/routes.h"
#include "base/json.h"
#include "base/text.h"

namespace spanfold::api {
namespace {

// These routes can change who sees what.
activity::WriteAccess begin_write(const Services& services, const Request& request) {
  request.parameters.finish();
  if (request.viewer) fail(Fault::kForbidden, "a token that is bound to a viewer can't write activity");
  return {services.store, request.tenant};
}

// A version from the future would shield its rows from every later change.
Timestamp checked_version(activity::WriteAccess& access, std::optional<Timestamp> version) {
  if (!version || *version > access.next_version() + std::chrono::minutes(1)) {
    fail(Fault::kInvalid, "`version` must be one that GET /api/v1/activity/sync gave");
  }
  return *version;
}

activity::Upload read_upload(Request& request, activity::BadValues bad_values) {
  const activity::Table& table = activity::table_named(request.segments.at("table"));
  const auto columns = request.parameters.text("columns");
  const std::string type = request.media_type();
  if (type == "text/csv" || type == "text/tab-separated-values") {
    return activity::read_csv(table, request.body, columns.value_or(""), bad_values);
  }
  if (type != "application/x-ndjson" && type != "application/jsonl") {
    fail(Fault::kUnsupported, "the Content-Type is {}: send text/csv or application/x-ndjson", excerpt(type));
  }
  if (columns) fail(Fault::kInvalid, "`columns` is for CSV: JSON lines name their own");
  return activity::read_json_lines(table, request.body);
}

Reply post_rows(const Services& services, Request& request) {
  const auto version = request.parameters.time("version");
  const Timestamp keep_before = request.parameters.time("keep_before").value_or(kEarliest);
  activity::Upload upload =
      read_upload(request, version ? activity::BadValues::kReadAsNull : activity::BadValues::kRefuse);
  json::object body{{"rows", upload.rows.size()},
                    {"ignored_columns", json::array(upload.ignored_columns.begin(), upload.ignored_columns.end())}};
  activity::WriteAccess access = begin_write(services, request);
  if (version) {
    body["nulled_values"] = upload.nulled_values;
    activity::sync_rows(access, std::move(upload.rows), checked_version(access, version), keep_before);
  } else {
    activity::upload_rows(access, std::move(upload.rows));
  }
  return json_reply(std::move(body));
}

Reply get_sync(const Services& services, Request& request) {
  activity::WriteAccess access = begin_write(services, request);
  return json_reply(json::object{{"version", format_time(access.next_version())},
                                 {"checkpoint", parse_json(access.state().checkpoint)},
                                 {"checkpoint_version", format_time(access.state().checkpoint_version)}});
}

// The body has the worker's `checkpoint` and the `pending` changes by table.
Reply post_sync(const Services& services, Request& request) {
  const auto given = request.parameters.time("version");
  const Timestamp replaced = request.parameters.time("replaces").value_or(kEarliest);
  const auto synced_at = request.parameters.time("synced_at");
  const json::value parsed = parse_json(request.body);
  const json::object* body = parsed.if_object();
  if (!body || !body->contains("checkpoint") || !body->contains("pending") || !body->at("pending").is_object()) {
    fail(Fault::kInvalid, "the body must be an object with `checkpoint` and `pending`");
  }
  activity::WriteAccess access = begin_write(services, request);
  const Timestamp version = checked_version(access, given);
  activity::State& state = access.state();
  // A dead worker's report may arrive after its successor's, and the tenant may be erased in the middle of a step.
  if (replaced != state.checkpoint_version) fail(Fault::kUnavailable, "the checkpoint has changed since `replaces`");

  state.checkpoint = to_text(body->at("checkpoint"));
  state.checkpoint_version = version;
  state.version = std::max(state.version, version);  // It may come from a server whose clock is ahead.
  for (const activity::Table& table : activity::tables()) {
    activity::TableState& progress = state.tables[std::string(table.name)];
    const json::value* pending = body->at("pending").as_object().if_contains(table.name);
    progress.pending = pending && pending->is_int64() ? pending->get_int64() : 0;
    progress.synced_at = synced_at.value_or(progress.synced_at);
  }
  access.save_state();
  return json_reply(json::object());
}

Reply post_sweep(const Services& services, Request& request) {
  const activity::Table& table = activity::table_named(request.segments.at("table"));
  const auto version = request.parameters.time("version");
  const activity::Spared spared{request.parameters.time("keep_before").value_or(kEarliest),
                                !request.parameters.flag("replace")};
  activity::WriteAccess access = begin_write(services, request);
  return json_reply(
      json::object{{"deleted", activity::sweep(access, table, checked_version(access, version), spared)}});
}

}  // namespace

void add_activity_write_routes(Routes& routes, const Services& services) {
  const auto add = [&](std::string_view method, std::string_view path, auto handler) {
    routes.push_back({method, path, TokenScope::kAdmin, Handler(std::bind_front(handler, services))});
  };
  add("POST", "/api/v1/activity/rows/{table}", post_rows);
  add("GET", "/api/v1/activity/sync", get_sync);
  add("POST", "/api/v1/activity/sync", post_sync);
  add("POST", "/api/v1/activity/sync/sweep/{table}", post_sweep);
}

}  // namespace spanfold::api
