#include "traces/layout/stored_spans.h"

#include <map>
#include <string>
#include <utility>

#include "base/arena.h"
#include "base/hash.h"
#include "traces/layout/span_table.h"
#include "traces/layout/stored_json.h"

namespace spanfold::traces {

class SpanDecoder {
 public:
  // A reader of the rows that SpanSet::load selects.
  auto rows_into(std::vector<StoredSpan>& spans) {
    using Text = std::string_view;
    return [this, &spans](TraceId trace_id, SpanId span_id, SpanId parent_span_id, Text sent_name, SpanKind kind,
                          Timestamp start, Duration duration, SpanStatus status, Text status_message, uint32_t flags,
                          const std::vector<Text>& keys, const std::vector<Text>& values, Text types, Text extras,
                          Text resource, Text scope, Text service, Text name, bool error) {
      Span sent{.trace_id = trace_id,
                .span_id = span_id,
                .parent_span_id = parent_span_id,
                .name = memory_.copy(sent_name),
                .kind = kind,
                .start = start,
                .end = start + duration,
                .status = status,
                .status_message = memory_.copy(status_message),
                .flags = flags,
                .attributes = attributes_of(keys, values, types)};
      decode_extras(extras, sent, memory_);
      spans.push_back({sent, &origin_of(resource, scope), memory_.copy(service), memory_.copy(name), error});
    };
  }

 private:
  Attributes attributes_of(std::span<const std::string_view> keys, std::span<const std::string_view> values,
                           std::string_view types) {
    attributes_.clear();
    for (size_t i = 0; i < keys.size(); ++i) {
      attributes_.push_back({memory_.copy(keys[i]), {static_cast<ValueType>(types.at(i)), memory_.copy(values[i])}});
    }
    return memory_.copy<Attribute>(attributes_);
  }

  const Origin& origin_of(std::string_view resource, std::string_view scope) {
    const auto [known, is_new] = origins_.try_emplace(hash_fields(resource, scope));
    if (is_new) known->second = {decode_resource(resource, memory_), decode_scope(scope, memory_)};
    return known->second;
  }

  Arena memory_;
  std::map<Uint128, Origin> origins_;
  std::vector<Attribute> attributes_;
};

SpanSet::SpanSet() : decoder_(std::make_unique<SpanDecoder>()) {}
SpanSet::~SpanSet() = default;
SpanSet::SpanSet(SpanSet&&) noexcept = default;

void SpanSet::load(store::Reader& reader, const Sql& condition, const Sql& clauses) {
  reader.use_raw();
  reader.select(sql(R"(
      SELECT trace_id, span_id, parent_span_id, sent_name, kind, start, duration, status, status_message, flags,
             mapKeys(attributes), mapValues(attributes), attribute_types, extras, resource, scope, service, name, error
      FROM {} {})",
                    from_spans(reader, condition), clauses),
                decoder_->rows_into(spans_));
}

}  // namespace spanfold::traces
