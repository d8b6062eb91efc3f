#pragma once

#include <functional>
#include <memory>
#include <string_view>
#include <vector>

#include "model/span.h"
#include "store/reader.h"

// Reads rows of the span table back into the model.
namespace spanfold::traces {

// A span as it was sent, with what was worked out at ingest. Its attributes and its resource's are sorted by key.
struct StoredSpan {
  Span sent;
  const Origin* origin = nullptr;  // The same object for spans with the same resource and scope.
  std::string_view service;
  std::string_view name;
  bool error = false;
};

// A statement for the rows of a table that has the span table's columns. Shapes and a resource that are '' are none.
Sql select_stored(const Sql& from);

class SpanDecoder;

// Spans in memory, with all that their views point to.
class SpanSet {
 public:
  SpanSet();
  ~SpanSet();
  SpanSet(SpanSet&&) noexcept;
  SpanSet& operator=(SpanSet&&) noexcept;

  // Appends the spans that meet a condition. `clauses` may have an ORDER BY, a LIMIT and SETTINGS.
  void load(store::Reader& reader, const Sql& condition, const Sql& clauses = {});
  // The same from any table that has those columns.
  void load_from(store::Reader& reader, const Sql& from, const Sql& clauses = {});
  // The same without events, links and messages, and with only such attributes as it takes to have `keys`.
  void load_outlines(store::Reader& reader, const Sql& condition, std::span<const std::string_view> keys);

  // Hands over the spans that meet a condition, some megabytes at a time.
  static void each_piece(store::Reader& reader, const Sql& condition, const std::function<void(SpanSet&)>& visit);
  // The same for a statement that gives the columns of `select_stored`.
  static void each_piece_of(store::Reader& reader, const Sql& statement, const std::function<void(SpanSet&)>& visit);

  std::vector<StoredSpan>& spans() { return spans_; }
  const std::vector<StoredSpan>& spans() const { return spans_; }

 private:
  std::unique_ptr<SpanDecoder> decoder_;
  std::vector<StoredSpan> spans_;
};

}  // namespace spanfold::traces
