#include "traces/export/parquet_writer.h"

#include <fcntl.h>

#include "base/file.h"

namespace spanfold::traces {
namespace {

// Every column after the three ids. These types decide the file's physical ones.
constexpr std::string_view kPlainColumns = R"(
    span_name String, span_kind Int32, start_time_nanos Int64, end_time_nanos Int64, duration_nanos Int64,
    logical_clock Int64, process_id Int32, thread_id Int64, status_code Int32, status_message String,
    attributes_json String, resource_json String, scope_json String, events_json String, links_json String,
    trace_state String, flags Int64, types_json String, service_name String, trace_start_nanos Int64)";

// Traces stay whole, and a row group covers a short time and, within a busy hour, a short range of ids.
constexpr std::string_view kRowOrder =
    "intDiv(trace_start_nanos, 3600000000000), trace_id, logical_clock, start_time_nanos, span_id";

}  // namespace

ParquetWriter::ParquetWriter(engine::Engine& scratch) : engine_(scratch) {
  engine_.run({fmt::format(R"(
      CREATE TABLE flat_spans (trace_id FixedString(16), span_id FixedString(8),
                               parent_span_id Nullable(FixedString(8)), {})
      ENGINE = MergeTree ORDER BY ({})
      SETTINGS index_granularity = 1024, fsync_after_insert = 0, fsync_part_directory = 0)",
                           kPlainColumns, kRowOrder)});
}

void ParquetWriter::add_rows(std::string_view lines) {
  if (lines.empty()) return;
  const std::string columns =
      fmt::format("trace_id String, span_id String, parent_span_id Nullable(String), {}", kPlainColumns);
  engine_.run({R"(
      INSERT INTO flat_spans
      SELECT * REPLACE (unhex(trace_id) AS trace_id, unhex(span_id) AS span_id, unhex(parent_span_id) AS parent_span_id)
      FROM format(JSONEachRow, {columns:String}, {lines:String})
      SETTINGS input_format_parallel_parsing = 0)",
               engine::Params().set("columns", columns).set("lines", lines)});
}

void ParquetWriter::write(const std::filesystem::path& path) {
  // The engine would take a `*` or a `{` in the folder's name for a wildcard.
  const File folder(path.parent_path(), O_RDONLY);
  const std::string plain_path = fmt::format("/proc/self/fd/{}/{}", folder.descriptor(), path.filename().native());
  engine_.run({fmt::format(R"(
      INSERT INTO FUNCTION file({{path:String}}, Parquet)
      SELECT * FROM flat_spans ORDER BY {}
      SETTINGS max_threads = 1, max_block_size = 1024, min_insert_block_size_rows = 32768,
               min_insert_block_size_bytes = 67108864, output_format_parquet_row_group_size = 32768,
               output_format_parquet_row_group_size_bytes = 67108864, output_format_parquet_parallel_encoding = 0,
               output_format_parquet_compression_method = 'zstd', output_format_parquet_write_bloom_filter = 1,
               output_format_parquet_bloom_filter_flush_threshold_bytes = 8388608, use_hive_partitioning = 0)",
                           kRowOrder),
               engine::Params().set("path", plain_path)});
}

}  // namespace spanfold::traces
