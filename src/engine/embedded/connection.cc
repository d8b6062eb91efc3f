#include "engine/embedded/connection.h"

#include <atomic>
#include <memory>

#include <protozero/varint.hpp>

#include "engine/failure.h"

namespace spanfold::engine {
namespace {

using Result = std::unique_ptr<Chdb::Result, void (*)(Chdb::Result*)>;

const Chdb& chdb() { return Chdb::library(); }

Result checked(Chdb::Result* returned, Workload workload) {
  if (returned == nullptr) throw_failure("no result", workload);
  Result result(returned, chdb().destroy_query_result);
  if (const char* message = chdb().result_error(returned)) throw_failure(message, workload);
  return result;
}

std::string_view bytes_of(const Result& result) {
  return {chdb().result_buffer(result.get()), chdb().result_length(result.get())};
}

std::string_view without_header(std::string_view rows) {
  const char* next = rows.data();
  const char* const end = next + rows.size();
  for (uint64_t texts = 2 * protozero::decode_varint(&next, end); texts > 0; --texts) {
    const uint64_t length = protozero::decode_varint(&next, end);
    next += length;
  }
  return {next, end};
}

Result send(Chdb::Query* query, Chdb::Connection* connection, const Statement& statement) {
  std::vector<const char*> names;
  std::vector<const char*> values;
  std::vector<size_t> name_sizes;
  std::vector<size_t> value_sizes;
  for (const auto& [name, value] : statement.params.values()) {
    names.push_back(name.data());
    name_sizes.push_back(name.size());
    values.push_back(value.data());
    value_sizes.push_back(value.size());
  }
  return checked(
      query(connection, statement.sql.data(), statement.sql.size(), statement.format.data(), statement.format.size(),
            names.data(), name_sizes.data(), values.data(), value_sizes.data(), names.size()),
      statement.workload);
}

}  // namespace

Connection::Connection(std::vector<std::string> arguments) {
  static std::atomic<uint64_t> opened = 0;
  tag_ = fmt::format("connection-{}", ++opened);
  arguments.insert(arguments.begin(), {"clickhouse", "--log_comment=" + tag_});

  std::vector<char*> argv;
  argv.reserve(arguments.size());
  for (std::string& argument : arguments) argv.push_back(argument.data());
  handle_ = chdb().connect(static_cast<int>(argv.size()), argv.data());
  if (handle_ == nullptr) fail(Fault::kUnavailable, "the engine can't open the store; its own log says why");
}

Connection::~Connection() { chdb().close_conn(handle_); }

Output Connection::run(const Statement& statement) {
  const Result result = send(chdb().query_with_params_n, *handle_, statement);
  return {std::string(bytes_of(result)), chdb().result_storage_rows_read(result.get())};
}

void Connection::stream(const Statement& statement, const std::function<void(std::string_view)>& consume) {
  const Result stream = send(chdb().stream_query_with_params_n, *handle_, statement);
  try {
    // The library writes each piece as an output of its own, with the names and types in front.
    const bool has_header = statement.format == "RowBinaryWithNamesAndTypes";
    for (bool is_first = true;; is_first = false) {
      const Result piece = checked(chdb().stream_fetch_result(*handle_, stream.get()), statement.workload);
      if (bytes_of(piece).empty()) return;
      consume(has_header && !is_first ? without_header(bytes_of(piece)) : bytes_of(piece));
    }
  } catch (...) {
    chdb().stream_cancel_query(*handle_, stream.get());
    throw;
  }
}

void Connection::insert(std::string_view table, std::span<const std::string> blocks) {
  const std::string sql = fmt::format("INSERT INTO {}", table);
  const std::unique_ptr<Chdb::InsertStream, void (*)(Chdb::InsertStream*)> stream(
      chdb().stream_insert(*handle_, sql.c_str(), "Native"), chdb().destroy_insert_stream);
  for (const std::string& block : blocks) {
    if (chdb().stream_append(stream.get(), block.data(), block.size()) != 0) {
      const char* message = chdb().stream_insert_error(stream.get());
      throw_failure(message != nullptr ? message : "the insert ended early", Workload::kIngest);
    }
  }
  checked(chdb().stream_done(stream.get()), Workload::kIngest);
}

}  // namespace spanfold::engine
