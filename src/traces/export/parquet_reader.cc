#include "traces/export/parquet_reader.h"

#include <map>

#include "base/error.h"
#include "base/size.h"
#include "engine/failure.h"
#include "engine/rows.h"
#include "formats/files/flat_span.h"

namespace spanfold::traces {
namespace {

struct FlatColumn {
  std::string_view name;
  bool required = true;
};

// In the order of FlatRow's members.
constexpr auto kTextColumns = std::to_array<FlatColumn>({
    {"trace_id"},
    {"span_id"},
    {"parent_span_id", false},
    {"span_name"},
    {"status_message"},
    {"attributes_json"},
    {"resource_json"},
    {"scope_json", false},
    {"events_json", false},
    {"links_json", false},
    {"trace_state", false},
    {"types_json", false},
});
constexpr auto kNumberColumns = std::to_array<FlatColumn>({
    {"span_kind"},
    {"status_code"},
    {"process_id"},
    {"thread_id"},
    {"logical_clock"},
    {"flags", false},
    {"start_time_nanos"},
    {"end_time_nanos"},
    {"duration_nanos"},
});

constexpr std::string_view kReadSettings = R"(
    SETTINGS input_format_parquet_enable_json_parsing = 0, input_format_parquet_allow_geoparquet_parser = 0,
             input_format_parquet_skip_columns_with_unsupported_types_in_schema_inference = 1,
             input_format_parquet_memory_high_watermark = 268435456, input_format_parquet_max_block_size = 8192,
             schema_inference_make_columns_nullable = 1, schema_inference_use_cache_for_file = 0,
             use_parquet_metadata_cache = 0, use_cache_for_count_from_files = 0, use_hive_partitioning = 0,
             max_threads = 1, max_block_size = 8192)";

// The engine's type for each column of a file.
using ColumnTypes = std::map<std::string, std::string, std::less<>>;

// Some writers have no way to 16 fixed bytes but a UUID, or give a time its unit.
std::string column_expression(const FlatColumn& column, const ColumnTypes& types, bool is_text) {
  const auto found = types.find(column.name);
  if (found == types.end()) {
    if (column.required) fail(Fault::kInvalid, "not a Parquet file of spans: it has no column `{}`", column.name);
    return is_text ? "''" : "toInt64(0)";
  }
  const auto is = [&](std::string_view type) { return found->second.starts_with(fmt::format("Nullable({}", type)); };
  if (is_text && (is("String") || is("FixedString"))) return fmt::format("ifNull(concat({}, ''), '')", column.name);
  if (is_text && is("UUID")) return fmt::format("ifNull(unhex(replaceAll(toString({}), '-', '')), '')", column.name);
  if (!is_text && (is("Int") || is("UInt"))) return fmt::format("ifNull(toInt64({}), 0)", column.name);
  if (!is_text && is("DateTime64")) return fmt::format("ifNull(toUnixTimestamp64Nano({}), 0)", column.name);
  // A column of nothing but nulls has whatever type its writer guessed.
  if (!column.required && !is("Array") && !is("Tuple") && found->second.starts_with("Nullable")) {
    const std::string_view nothing = is_text ? "''" : "toInt64(0)";
    return fmt::format("if(throwIf({0} IS NOT NULL, 'the column `{0}` has the wrong type'), {1}, {1})", column.name,
                       nothing);
  }
  fail(Fault::kInvalid, "the column `{}` must hold {}", column.name, is_text ? "bytes or text" : "integers");
}

[[noreturn]] void refuse_parquet(const Error& error) {
  // A damaged file makes the engine fail in many ways, of which one is to ask for more memory than there is.
  if (error.fault() != Fault::kInternal && dynamic_cast<const engine::OutOfMemory*>(&error) == nullptr) throw error;
  fail(Fault::kInvalid, "can't read it as Parquet, so it may be cut off or damaged: {}", error.what());
}

}  // namespace

// By its descriptor, because the engine would expand wildcards in its name.
ParquetReader ParquetReader::of_file(engine::Engine& engine, const File& file) {
  const std::string path = fmt::format("/proc/self/fd/{}", file.descriptor());
  return {engine, "file({path:String}, Parquet)", engine::Params().set("path", path)};
}

ParquetReader ParquetReader::of_bytes(engine::Engine& engine, std::string_view bytes) {
  return {engine, "format(Parquet, {bytes:String})", engine::Params().set("bytes", bytes)};
}

ParquetReader::ParquetReader(engine::Engine& engine, std::string_view source, engine::Params params) try
    : engine_(engine), select_{.params = std::move(params)} {
  const auto ask = [&](std::string_view question, const auto& visit) {
    select_.sql = fmt::format("{} {} {}", question, source, kReadSettings);
    engine::RowReader().each(engine_.run(select_).bytes, visit);
  };
  ColumnTypes types;
  using Text = std::string_view;
  ask("DESCRIBE", [&](Text name, Text type, Text, Text, Text, Text, Text) { types.emplace(name, type); });
  ask("SELECT count() FROM", [&](uint64_t count) { rows_ = count; });

  std::vector<std::string> columns;
  columns.reserve(kTextColumns.size() + kNumberColumns.size());
  for (const FlatColumn& column : kTextColumns) columns.push_back(column_expression(column, types, true));
  for (const FlatColumn& column : kNumberColumns) columns.push_back(column_expression(column, types, false));
  select_.sql = fmt::format("SELECT {} FROM {} {}", fmt::join(columns, ", "), source, kReadSettings);
} catch (const Error& error) {
  refuse_parquet(error);
}

void ParquetReader::read(SpanSink& sink, Tally& tally, const formats::Meter& meter) {
  using Text = std::string_view;
  formats::FlatRowReader reader(sink, tally);
  const auto add = [&](Text trace, Text span, Text parent, Text name, Text message, Text attributes, Text resource,
                       Text scope, Text events, Text links, Text state, Text types, int64_t kind, int64_t status,
                       int64_t process, int64_t thread, int64_t clock, int64_t flags, int64_t start, int64_t end,
                       int64_t duration) {
    reader.add({trace, span, parent, name,    message, attributes, resource, scope, events, links,   state,
                types, kind, status, process, thread,  clock,      flags,    start, end,    duration});
  };
  engine::RowReader rows;
  bool in_sink = false;  // Whose failures aren't the file's.
  try {
    engine_.stream(select_, [&](std::string_view piece) {
      in_sink = true;
      meter(piece.size());
      rows.feed(piece, add);
      in_sink = false;
    });
    rows.finish();
  } catch (const Error& error) {
    if (in_sink) throw;
    refuse_parquet(error);
  }
}

}  // namespace spanfold::traces
