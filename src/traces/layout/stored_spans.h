#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "model/span.h"
#include "store/reader.h"

// Reads rows of the span table back into the model.
namespace spanfold::traces {

// A span as it was sent, with what was worked out at ingest.
struct StoredSpan {
  Span sent;
  const Origin* origin = nullptr;  // The same object for spans with the same resource and scope.
  std::string_view service;
  std::string_view name;
  bool error = false;
};

class SpanDecoder;

// Spans in memory, with all that their views point to.
class SpanSet {
 public:
  SpanSet();
  ~SpanSet();
  SpanSet(SpanSet&&) noexcept;

  // Appends the spans that meet a condition. `clauses` may have an ORDER BY, a LIMIT and SETTINGS.
  void load(store::Reader& reader, const Sql& condition, const Sql& clauses = {});

  std::vector<StoredSpan>& spans() { return spans_; }
  const std::vector<StoredSpan>& spans() const { return spans_; }

 private:
  std::unique_ptr<SpanDecoder> decoder_;
  std::vector<StoredSpan> spans_;
};

}  // namespace spanfold::traces
