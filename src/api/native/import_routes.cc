#include "access/ingest_limit.h"
#include "api/intake.h"
#include "api/routes.h"
#include "base/finally.h"
#include "formats/files/import_summary.h"
#include "formats/files/trace_file.h"
#include "traces/export/parquet_reader.h"

namespace spanfold::api {
namespace {

void read_upload(const Services& services, const Request& request, Intake& intake, const formats::Meter& meter) {
  if (formats::is_parquet(request.body)) {
    // Ingest tokens are public, and these bytes would go to the engine as they are.
    if (!covers(request.scope, TokenScope::kAdmin)) {
      fail(Fault::kForbidden, "uploading Parquet needs an admin token: or load it with `spanfold import FILE`");
    }
    traces::ParquetReader::of_bytes(services.store.engine(), request.body).read(intake, intake.tally(), meter);
    return;
  }
  formats::MemoryStream file(request.body);
  formats::read_trace_file(file, {intake, intake}, intake.tally(), meter);
}

// The body was charged to its tenant as it came. What unpacking adds is charged here, also when the file is refused.
void read_charged_upload(const Services& services, const Request& request, Intake& intake) {
  uint64_t unpacked = 0;
  const Finally charge([&] {
    services.ingest_limit.charge(request.tenant, unpacked - std::min<uint64_t>(unpacked, request.body.size()));
  });
  read_upload(services, request, intake, [&](uint64_t bytes) {
    if (unpacked + bytes > request.largest_body) fail(Fault::kTooLarge, "too large after decompression");
    unpacked += bytes;
    request.reserve(unpacked);
  });
}

formats::ImportSummary extent_of(const ingest::Delivery& delivery) {
  formats::ImportSummary summary;
  for (const auto& batch : delivery.batches) {
    const bool holds_spans = batch->target().accepted == Counter::kSpanAccepted;
    for (const ingest::RowKey& key : batch->keys()) {
      summary.include(Window{key.time, key.time + Duration(1)});
      if (holds_spans) summary.include(TraceId{key.locator});
    }
  }
  return summary;
}

// What precedes any damage is stored all the same, and the failure says how much that was.
void import_file(const Services& services, Request& request, Respond respond) {
  request.parameters.finish();
  Intake intake(services, request.tenant);
  std::optional<std::string> damage;
  try {
    read_charged_upload(services, request, intake);
  } catch (const Error& error) {
    if (error.fault() == Fault::kTooLarge) {
      fail(Fault::kTooLarge, "{}: load a file of over {} with `spanfold import FILE`", error.what(),
           format_size(request.largest_body));
    }
    if (error.fault() != Fault::kInvalid) throw;
    damage = error.what();
  }
  intake.submit(std::move(respond), [damage, extent = extent_of(intake.delivery())](const Tally& tally) -> Outcome {
    formats::ImportSummary summary = extent;
    summary.tally = tally;
    if (!damage) return json_reply(summary.to_json());
    const uint64_t loaded = tally[Counter::kSpanAccepted] + tally[Counter::kSpanRepeated];
    return std::unexpected(Error(Fault::kInvalid, fmt::format("{} (spans loaded before it: {})", *damage, loaded)));
  });
}

}  // namespace

void add_import_routes(Routes& routes, const Services& services) {
  routes.push_back(
      {"POST", "/api/v1/import", TokenScope::kIngest, DeferredHandler(std::bind_front(import_file, services))});
}

}  // namespace spanfold::api
