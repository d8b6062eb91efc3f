#include <algorithm>

#include "base/text.h"
#include "formats/files/flat_span.h"
#include "formats/json_reading.h"

namespace spanfold::formats {
namespace {

template <typename Number>
std::optional<Id<Number>> id_from_column(std::string_view value) {
  return value.size() > sizeof(Number) ? Id<Number>::from_hex(value) : Id<Number>::from_bytes(value);
}

uint64_t at_least_zero(int64_t number) { return std::max<int64_t>(number, 0); }

Value with_hidden_type(const Value& value, std::string_view type, Arena& arena) {
  const auto bytes = type == "bytes" ? decode_base64(value.text) : std::nullopt;
  const auto number = type == "double" ? parse_number<double>(value.text) : std::nullopt;
  if (bytes) return Value::of_bytes(*bytes, arena);
  return number ? Value::of_double(*number, arena) : value;
}

}  // namespace

class FlatRowReader::Work {
 public:
  Work(SpanSink& sink, Tally& tally) : sink_(sink), decoding_(tally) {}

  void add(const FlatRow& row) {
    decoding_.reset();
    draft_.reset();
    parsers_used_ = 0;
    read_plain_columns(row);
    const auto types = parse(row.types_json);
    const auto types_of = [&](std::string_view part) { return types ? member_of(*types, part) : std::nullopt; };
    draft_.span.attributes = read_attributes(parse(row.attributes_json), types_of("attributes"));
    origin_ = {read_attributes(parse(row.resource_json), types_of("resource"))};
    // In Spanfold's own files these columns are derived from the attributes, or from the trace.
    if (!types) {
      adopt(origin_.resource, "process.pid", row.process_id);
      adopt(draft_.span.attributes, "thread.id", row.thread_id);
      adopt(draft_.span.attributes, "logical_clock", row.logical_clock);
    }
    if (const auto scope = parse(row.scope_json)) {
      origin_.scope = {text_in(*scope, "name"), text_in(*scope, "version"), attributes_in(*scope)};
    }
    if (const auto events = parse(row.events_json))
      for_each_item(*events, decoding_, [&](Element item) { read_event(item); });
    if (const auto links = parse(row.links_json))
      for_each_item(*links, decoding_, [&](Element item) { read_link(item); });
    sink_.set_origin(origin_);
    draft_.deliver(decoding_, sink_);
  }

 private:
  void read_plain_columns(const FlatRow& row) {
    draft_.ids = {id_from_column<Uint128>(row.trace_id), id_from_column<uint64_t>(row.span_id),
                  id_from_column<uint64_t>(row.parent_span_id)};
    Span& span = draft_.span;
    span.name = decoding_.text(row.span_name);
    span.kind = kind_from_otlp(std::min<int64_t>(row.span_kind, kKindNames.size()) + 1);
    span.start = time_from_nanos(at_least_zero(row.start_time_nanos));
    span.end = time_from_nanos(row.end_time_nanos != 0 ? at_least_zero(row.end_time_nanos)
                                                       : unix_nanos(span.start) + at_least_zero(row.duration_nanos));
    span.status = status_from_otlp(row.status_code);
    span.status_message = decoding_.text(row.status_message);
    span.trace_state = decoding_.text(row.trace_state);
    span.flags = static_cast<uint32_t>(row.flags);
  }

  std::optional<Element> parse(std::string_view text) {
    if (text.empty()) return std::nullopt;
    const auto root = parsers_.at(parsers_used_++).try_parse(text, decoding_.tally);
    decoding_.malformed |= !root;
    return root ? std::optional(*root) : std::nullopt;
  }

  Attributes read_attributes(std::optional<Element> object, std::optional<Element> types) {
    const Attributes plain = object ? read_plain_attributes(*object, decoding_) : Attributes();
    if (!types) return plain;
    for (const auto& [key, value] : plain) {
      decoding_.attributes.add({key, with_hidden_type(value, text_in(*types, key), decoding_.arena)});
    }
    return decoding_.take_attributes();
  }

  // Makes a column's value an attribute, unless it is unknown or there already is one.
  void adopt(Attributes& attributes, std::string_view key, int64_t number) {
    if (number == 0 || find_attribute(draft_.span.attributes, key) || find_attribute(origin_.resource, key)) return;
    for (const Attribute& attribute : attributes) decoding_.attributes.add(attribute);
    decoding_.attributes.add({key, Value::of_int(number, decoding_.arena)});
    attributes = decoding_.take_attributes();
  }

  void read_event(Element event) {
    draft_.add_event({time_from_nanos(number_in(event, "time_nanos")), text_in(event, "name"), attributes_in(event)});
  }

  void read_link(Element link) {
    draft_.add_link({TraceId::from_hex(text_in(link, "trace_id")), SpanId::from_hex(text_in(link, "span_id"))},
                    {.trace_state = text_in(link, "trace_state"),
                     .flags = static_cast<uint32_t>(number_in(link, "flags")),
                     .attributes = attributes_in(link)},
                    decoding_.tally);
  }

  std::string_view text_in(Element object, std::string_view key) {
    const auto member = member_of(object, key);
    return member ? read_text(*member, decoding_) : std::string_view();
  }

  uint64_t number_in(Element object, std::string_view key) {
    const auto member = member_of(object, key);
    return member ? read_unsigned(*member, decoding_) : 0;
  }

  Attributes attributes_in(Element object) {
    return read_attributes(member_of(object, "attributes"), member_of(object, "types"));
  }

  SpanSink& sink_;
  Decoding decoding_;
  SpanDraft draft_;
  Origin origin_;
  std::array<JsonParser, 6> parsers_;  // One for each JSON column, since the span's views point into them.
  size_t parsers_used_ = 0;
};

FlatRowReader::FlatRowReader(SpanSink& sink, Tally& tally) : work_(std::make_unique<Work>(sink, tally)) {}
FlatRowReader::~FlatRowReader() = default;
void FlatRowReader::add(const FlatRow& row) { work_->add(row); }

}  // namespace spanfold::formats
