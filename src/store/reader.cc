#include "store/reader.h"

#include <algorithm>
#include <future>
#include <utility>

#include "base/error.h"
#include "engine/failure.h"
#include "store/store.h"
#include "store/tables.h"

namespace spanfold::store {
namespace {

constexpr std::string_view kRaw = "raw";

// A read that fails may have found a rollup broken, and the engine would skip it from now on.
template <typename Read>
auto watching_coverage(Store& store, const Read& read) {
  try {
    return read();
  } catch (const Error& error) {
    if (error.fault() == Fault::kInternal || error.fault() == Fault::kUnavailable) store.coverage().invalidate();
    throw;
  }
}

}  // namespace

Reader::Reader(Store& store, Tenant tenant, ReadOptions options)
    : store_(store), tenant_(std::move(tenant)), options_(std::move(options)), unconverted_(store.unconverted_days()) {}

EntryCache& Reader::entry_cache() const { return store_.entry_cache(); }

const PartFilters& Reader::part_filters() const { return store_.part_filters(); }

Sql Reader::rows_of(const Sql& relation, const Sql& condition) const {
  return sql("{} WHERE tenant = {} AND ({})", relation, tenant_.name(), condition);
}

Sql Reader::from_latest(const Table& table, const Sql& condition) const {
  return rows_of(sql("{} FINAL", Sql::typed("Identifier", table.name)), condition);
}

// A table from `from` is a parameter, so its name is not in the text.
engine::Statement Reader::prepare(const Sql& statement) const {
  const auto is_of_word = [](char c) { return c == '_' || std::isalnum(static_cast<unsigned char>(c)) != 0; };
  const std::string& text = statement.text();
  for (auto word = text.begin(); (word = std::find_if(word, text.end(), is_of_word)) != text.end();) {
    const auto end = std::find_if_not(word, text.end(), is_of_word);
    if (const std::string_view name(word, end); find_owner(name) != nullptr) {
      fail(Fault::kInternal, "a query names {} without its tenant: {}", name, text);
    }
    word = end;
  }
  const Sql sized = has_large_rows_ ? sql("{} SETTINGS max_block_size = 512", statement) : statement;
  return sized.statement(options_.workload, options_.cancel);
}

std::string Reader::run(const Sql& statement) {
  const engine::Statement prepared = prepare(statement);
  engine::Output output = watching_coverage(store_, [&] { return store_.engine().run(prepared); });
  meta_.rows_read += output.rows_read;
  return std::move(output.bytes);
}

void Reader::stream(const Sql& statement, const std::function<void(std::string_view)>& consume) {
  const engine::Statement prepared = prepare(statement);
  watching_coverage(store_, [&] { store_.engine().stream(prepared, consume); });
}

void Reader::in_parallel(const std::function<void(Reader&)>& first, const std::function<void(Reader&)>& second) {
  if (has_large_rows_) {
    first(*this);
    return second(*this);
  }
  Reader other(store_, tenant_, options_);
  std::future<void> done = std::async(std::launch::async, second, std::ref(other));
  first(*this);
  done.get();
  meta_.rows_read += other.meta_.rows_read;
  for (const std::string& name : other.meta_.served_by) note_source(name);
}

std::vector<Day> Reader::use_rollup(const Rollup& rollup) {
  std::vector<Day> gaps = store_.coverage().uncovered_days(rollup.name, options_.workload, options_.cancel);
  note_source(rollup.name);
  if (!gaps.empty()) use_raw();
  return gaps;
}

void Reader::use_raw() { note_source(kRaw); }

void Reader::note_source(std::string_view name) {
  const auto place = std::ranges::lower_bound(meta_.served_by, name, std::less<>());
  if (place == meta_.served_by.end() || *place != name) meta_.served_by.emplace(place, name);
}

void Reader::check_time() const {
  if (options_.workload == engine::Workload::kQuery && meta().elapsed > store_.options().limits.query_time)
    engine::fail_for_time();
}

Meta Reader::meta() const {
  Meta meta = meta_;
  if (meta.served_by.empty()) meta.served_by.emplace_back(kRaw);
  meta.elapsed = std::chrono::steady_clock::now() - began_;
  return meta;
}

}  // namespace spanfold::store
