#include "store/reader.h"

#include <algorithm>
#include <future>
#include <utility>

#include "base/error.h"
#include "store/store.h"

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
    : store_(store), tenant_(std::move(tenant)), options_(std::move(options)) {}

void Reader::prepare(engine::Statement& statement) const {
  if (!statement.sql.contains("{tenant:String}")) fail(Fault::kInternal, "a query names no tenant: {}", statement.sql);
  statement.params.set("tenant", tenant_.name());
  statement.workload = options_.workload;
  statement.cancel = options_.cancel;
}

std::string Reader::run(engine::Statement statement) {
  prepare(statement);
  engine::Output output = watching_coverage(store_, [&] { return store_.engine().run(statement); });
  meta_.rows_read += output.rows_read;
  return std::move(output.bytes);
}

void Reader::stream(engine::Statement statement, const std::function<void(std::string_view)>& consume) {
  prepare(statement);
  watching_coverage(store_, [&] { store_.engine().stream(statement, consume); });
}

void Reader::in_parallel(const std::function<void(Reader&)>& first, const std::function<void(Reader&)>& second) {
  Reader other(store_, tenant_, options_);
  std::future<void> done = std::async(std::launch::async, second, std::ref(other));
  first(*this);
  done.get();
  meta_.rows_read += other.meta_.rows_read;
  for (const std::string& name : other.meta_.served_by) note_source(name);
}

std::vector<Day> Reader::use_rollup(std::string_view name) {
  std::vector<Day> gaps = store_.coverage().uncovered_days(name, options_.workload, options_.cancel);
  note_source(name);
  if (!gaps.empty()) use_raw();
  return gaps;
}

void Reader::use_raw() { note_source(kRaw); }

void Reader::note_source(std::string_view name) {
  const auto place = std::ranges::lower_bound(meta_.served_by, name, std::less<>());
  if (place == meta_.served_by.end() || *place != name) meta_.served_by.emplace(place, name);
}

Meta Reader::meta() const {
  Meta meta = meta_;
  if (meta.served_by.empty()) meta.served_by.emplace_back(kRaw);
  meta.elapsed = std::chrono::steady_clock::now() - began_;
  return meta;
}

}  // namespace spanfold::store
