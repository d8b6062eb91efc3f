#include "traces/layout/stored_spans.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/arena.h"
#include "base/error.h"
#include "base/hash.h"
#include "base/pieces.h"
#include "base/size.h"
#include "ingest/attribute_columns.h"
#include "store/catalog.h"
#include "store/entry_cache.h"
#include "store/tables.h"
#include "traces/layout/labels.h"
#include "traces/layout/span_table.h"
#include "traces/layout/stored_json.h"

namespace spanfold::traces {

// Rows come with their own attributes. Once they are read, their shapes add the rest.
class SpanDecoder {
 public:
  using Text = std::string_view;
  using Texts = std::vector<Text>;

  // A reader of the rows of `select_stored`.
  auto rows_into(std::vector<StoredSpan>& spans) {
    return [this, &spans](TraceId trace_id, Uint128 span_ids, Text labels, SpanKind kind, Timestamp start,
                          Duration duration, SpanStatus status, Text status_message, uint32_t flags, const Texts& keys,
                          const Texts& values, Text types, Text extras, Text resource, Text scope, bool error,
                          store::Day day, Text shape, Text resource_id) {
      const auto [service, env, name, sent_name, method, http_status, space, version, kind_name, failed] =
          unpack_labels(memory_.copy(labels));
      Span sent{.trace_id = trace_id,
                .name = sent_name,
                .kind = kind,
                .start = start,
                .end = start + duration,
                .status = status,
                .status_message = memory_.copy(status_message),
                .flags = flags,
                .attributes = ingest::AttributeColumns::read(keys, values, types, memory_)};
      unpack_ids(span_ids, sent);
      decode_extras(extras, sent, memory_);
      bytes_ += sizeof(StoredSpan) + size_of(sent.attributes) + extras.size() + status_message.size();
      days_.insert(day);
      span_shapes_.push_back(shape_named(shape));
      spans.push_back({sent, &origin_of(resource_id, resource, scope), service, name, error});
    };
  }

  // For the rows that were read since the last call, which are the last of `spans`. Those that have since expired or
  // been erased, and their shapes with them, are left out.
  void complete(store::Reader& reader, std::vector<StoredSpan>& spans) {
    load_shapes(reader);
    check_missing_shapes(reader);
    for (const auto& [origin, shape] : std::exchange(origin_shapes_, {})) {
      if (is_missing(shape)) missing_origins_.insert(origin);
      origin->resource = merged(origin->resource, shape);
    }
    const std::span added = std::span(spans).last(span_shapes_.size());
    auto kept = added.begin();
    for (size_t i = 0; i < added.size(); ++i) {
      if (is_missing(span_shapes_[i]) || missing_origins_.contains(added[i].origin)) continue;
      added[i].sent.attributes = merged(added[i].sent.attributes, span_shapes_[i]);
      *kept++ = added[i];
    }
    spans.erase(spans.end() - (added.end() - kept), spans.end());
    span_shapes_.clear();
  }

  size_t bytes() const { return bytes_; }

  void clear() {
    origins_.clear();
    missing_origins_.clear();
    shapes_.clear();
    days_.clear();
    memory_.reset();
    bytes_ = 0;
  }

 private:
  using Shape = std::optional<Attributes>;
  using Entry = store::EntryCache::Entry;  // The types' letters, the keys, and then the values.

  Attributes attributes_of(const Entry& entry) {
    const Texts texts(entry.begin(), entry.end());
    const size_t count = texts.front().size();
    return ingest::AttributeColumns::read(std::span(texts).subspan(1, count), std::span(texts).last(count),
                                          texts.front(), memory_);
  }

  const Shape* shape_named(Text id) {
    if (id.empty()) return nullptr;
    const auto known = shapes_.find(id);
    return &(known != shapes_.end() ? known : shapes_.emplace(id, std::nullopt).first)->second;
  }

  const Origin& origin_of(Text resource_id, Text resource, Text scope) {
    const auto [known, is_new] = origins_.try_emplace(hash_fields(resource_id, resource, scope));
    if (is_new) {
      known->second = {decode_resource(resource, memory_), decode_scope(scope, memory_)};
      origin_shapes_.emplace_back(&known->second, shape_named(resource_id));
      bytes_ += resource.size() + scope.size();
    }
    return known->second;
  }

  void load_shapes(store::Reader& reader) {
    std::vector<Text> wanted;
    for (auto& [id, shape] : shapes_) {
      if (const auto entry = shape ? nullptr : reader.entry_cache().find(reader.tenant(), id))
        shape = attributes_of(*entry);
      if (!shape) wanted.push_back(id);
    }
    for (const auto ids : pieces_of(wanted, kMostListedValues)) {
      const Sql rows = reader.from(store::kSpanShapes, sql("toUInt16(day) IN {} AND id IN {}", days_, ids));
      reader.select(sql(R"(
          SELECT id, CAST(arrayConcat([attribute_types], mapKeys(attributes), mapValues(attributes)) AS Array(String))
          FROM {} SETTINGS max_threads = 1)",
                        rows),
                    [&](Text id, Entry entry) {
                      if (Shape& shape = shapes_.find(id)->second; !shape) shape = attributes_of(entry);
                      reader.entry_cache().add(reader.tenant(), id, std::make_shared<const Entry>(std::move(entry)));
                    });
    }
  }

  static bool is_missing(const Shape* shape) { return shape != nullptr && !*shape; }

  // Rows go before their shapes, so a row that is still stored and lacks its own is damage.
  void check_missing_shapes(store::Reader& reader) const {
    std::vector<Text> missing;
    for (const auto& [id, shape] : shapes_) {
      if (!shape) missing.push_back(id);
    }
    for (const auto ids : pieces_of(missing, kMostListedValues)) {
      const Sql lacking = sql("toUInt16(day) IN {0} AND (shape IN {1} OR resource_id IN {1})", days_, ids);
      reader.select(sql("SELECT day FROM {} LIMIT 1", from_spans(reader, lacking)), [](store::Day day) {
        fail(Fault::kInternal, "a span of {} lacks its shape: run `spanfold verify`", store::format_day(day));
      });
    }
  }

  Attributes merged(Attributes own, const Shape* shape) {
    if (shape == nullptr || !*shape) return own;
    if (own.empty()) return **shape;
    attributes_.clear();
    std::ranges::merge(own, **shape, std::back_inserter(attributes_), {}, &Attribute::key, &Attribute::key);
    return memory_.copy<Attribute>(attributes_);
  }

  Arena memory_;
  size_t bytes_ = 0;
  std::map<Uint128, Origin> origins_;
  std::set<const Origin*> missing_origins_;  // Whose shapes have gone.
  std::map<std::string, Shape, std::less<>> shapes_;
  std::set<store::Day> days_;
  std::vector<const Shape*> span_shapes_;
  std::vector<std::pair<Origin*, const Shape*>> origin_shapes_;
  std::vector<Attribute> attributes_;
};

Sql select_stored(const Sql& from) {
  return sql(R"(
      SELECT trace_id, span_ids, labels, kind, start, duration, status, status_message, flags,
             mapKeys(attributes), mapValues(attributes), attribute_types, extras, resource, scope, error, day, shape, resource_id
      FROM {})",
             from);
}

SpanSet::SpanSet() : decoder_(std::make_unique<SpanDecoder>()) {}
SpanSet::~SpanSet() = default;
SpanSet::SpanSet(SpanSet&&) noexcept = default;
SpanSet& SpanSet::operator=(SpanSet&&) noexcept = default;

void SpanSet::load(store::Reader& reader, const Sql& condition, const Sql& clauses) {
  reader.use_raw();
  load_from(reader, from_spans(reader, condition), clauses);
}

void SpanSet::load_from(store::Reader& reader, const Sql& from, const Sql& clauses) {
  reader.select(sql("{} {}", select_stored(from), clauses), decoder_->rows_into(spans_));
  decoder_->complete(reader, spans_);
}

void SpanSet::load_outlines(store::Reader& reader, const Sql& condition, std::span<const std::string_view> keys) {
  const Sql outlines = sql(R"((
      SELECT * EXCEPT (attributes, attribute_types, extras, status_message), '' AS extras, '' AS status_message,
             mapFilter((key, value) -> has({0}, key), stored.attributes) AS attributes,
             arrayStringConcat(arrayFilter((letter, key) -> has({0}, key), splitByString('', stored.attribute_types),
                                           mapKeys(stored.attributes))) AS attribute_types
      FROM (SELECT * FROM {1}) AS stored))",
                           keys, from_spans(reader, condition));
  reader.select_streaming(select_stored(outlines), decoder_->rows_into(spans_));
  decoder_->complete(reader, spans_);
}

void SpanSet::each_piece(store::Reader& reader, const Sql& condition, const std::function<void(SpanSet&)>& visit) {
  each_piece_of(reader, select_stored(from_spans(reader, condition)), visit);
}

void SpanSet::each_piece_of(store::Reader& reader, const Sql& statement, const std::function<void(SpanSet&)>& visit) {
  constexpr size_t kPieceBytes = 12 * kMiB;
  SpanSet piece;
  const auto hand_over = [&] {
    piece.decoder_->complete(reader, piece.spans_);
    if (!piece.spans_.empty()) visit(piece);
    piece.decoder_->clear();
    piece.spans_.clear();
  };
  reader.select_streaming(sql("{} SETTINGS max_threads = 1", statement), piece.decoder_->rows_into(piece.spans_), [&] {
    if (piece.decoder_->bytes() >= kPieceBytes) hand_over();
  });
  hand_over();
}

}  // namespace spanfold::traces
