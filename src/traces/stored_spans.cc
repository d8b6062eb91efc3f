#include "traces/stored_spans.h"

#include <map>
#include <string>
#include <utility>

#include "base/arena.h"
#include "base/hash.h"
#include "traces/stored_json.h"

namespace spanfold::traces {

class SpanDecoder {
 public:
  static std::string statement(std::string_view clauses) {
    return fmt::format(R"(
        SELECT trace_id, span_id, parent_span_id, sent_name, kind, start, duration, status, status_message, flags,
               mapKeys(attributes), mapValues(attributes), attribute_types, extras, resource, scope, service, name, error
        FROM spans
        WHERE tenant = {{tenant:String}} AND {})",
                       clauses);
  }

  // A reader of the statement's rows that hands each span on.
  template <typename Visit>
  auto rows_into(const Visit& visit) {
    using Text = std::string_view;
    return [this, &visit](TraceId trace_id, SpanId span_id, SpanId parent_span_id, Text sent_name, SpanKind kind,
                          Timestamp start, Duration duration, SpanStatus status, Text status_message, uint32_t flags,
                          const std::vector<Text>& keys, const std::vector<Text>& values, Text types, Text extras,
                          Text resource, Text scope, Text service, Text name, bool error) {
      Span sent{.trace_id = trace_id,
                .span_id = span_id,
                .parent_span_id = parent_span_id,
                .name = spans_.copy(sent_name),
                .kind = kind,
                .start = start,
                .end = start + duration,
                .status = status,
                .status_message = spans_.copy(status_message),
                .flags = flags,
                .attributes = attributes_of(keys, values, types)};
      decode_extras(extras, sent, spans_);
      visit(StoredSpan{sent, &origin_of(resource, scope), spans_.copy(service), spans_.copy(name), error});
    };
  }

  void release_spans() { spans_.reset(); }

 private:
  Attributes attributes_of(std::span<const std::string_view> keys, std::span<const std::string_view> values,
                           std::string_view types) {
    attributes_.clear();
    for (size_t i = 0; i < keys.size(); ++i) {
      attributes_.push_back({spans_.copy(keys[i]), {static_cast<ValueType>(types.at(i)), spans_.copy(values[i])}});
    }
    return spans_.copy<Attribute>(attributes_);
  }

  const Origin& origin_of(std::string_view resource, std::string_view scope) {
    const auto [known, is_new] = origins_.try_emplace(hash_fields(resource, scope));
    if (is_new) known->second = {decode_resource(resource, origin_memory_), decode_scope(scope, origin_memory_)};
    return known->second;
  }

  Arena spans_;
  Arena origin_memory_;
  std::map<Uint128, Origin> origins_;
  std::vector<Attribute> attributes_;
};

SpanSet::SpanSet() : decoder_(std::make_unique<SpanDecoder>()) {}
SpanSet::~SpanSet() = default;
SpanSet::SpanSet(SpanSet&&) noexcept = default;

void SpanSet::load(store::Reader& reader, std::string_view clauses, engine::Params params) {
  const auto keep = [this](const StoredSpan& span) { spans_.push_back(span); };
  reader.use_raw();
  reader.select(SpanDecoder::statement(clauses), std::move(params), decoder_->rows_into(keep));
}

void scan_spans(store::Reader& reader, std::string_view clauses, engine::Params params,
                const std::function<void(const StoredSpan&)>& visit) {
  SpanDecoder decoder;
  const auto pass_on = [&](const StoredSpan& span) {
    visit(span);
    decoder.release_spans();
  };
  reader.use_raw();
  reader.select_streaming(SpanDecoder::statement(clauses), std::move(params), decoder.rows_into(pass_on));
}

}  // namespace spanfold::traces
