#include <protozero/pbf_writer.hpp>

#include "base/text.h"
#include "formats/decoding.h"
#include "formats/nested_value.h"
#include "formats/otlp/logs.h"
#include "formats/otlp/writer.h"

namespace spanfold::formats {
namespace {

// A nested writer that gets no field leaves no trace, so messages that may be empty are added whole.
using protozero::pbf_writer;

void put_text(pbf_writer& message, uint32_t field, std::string_view text) {
  if (!text.empty()) message.add_string(field, text.data(), text.size());
}

template <typename Number>
void put_id(pbf_writer& message, uint32_t field, Id<Number> id) {
  std::array<char, sizeof(Number)> bytes;
  for (size_t i = 0; i < bytes.size(); ++i) bytes[bytes.size() - 1 - i] = static_cast<char>(id.value >> (8 * i));
  message.add_bytes(field, bytes.data(), bytes.size());
}

void put_attribute(pbf_writer& owner, uint32_t field, const Attribute& attribute);

void put_value(pbf_writer& owner, uint32_t field, const Value& value) {
  if (value.type == ValueType::kEmpty) return owner.add_message(field, "", 0);
  pbf_writer message(owner, field);
  switch (value.type) {
    case ValueType::kBool: return message.add_bool(2, value.text == "true");
    case ValueType::kInt: return message.add_int64(3, parse_number<int64_t>(value.text).value());
    case ValueType::kDouble: return message.add_double(4, parse_number<double>(value.text).value());
    case ValueType::kBytes: return message.add_bytes(7, decode_base64(value.text).value());
    case ValueType::kArray:
    case ValueType::kMap: break;
    default: return message.add_string(1, value.text.empty() ? "" : value.text.data(), value.text.size());
  }
  const bool is_array = value.type == ValueType::kArray;
  std::string items;
  pbf_writer list(items);
  for_each_inner(
      value, [&](const Attribute& item) { is_array ? put_value(list, 1, item.value) : put_attribute(list, 1, item); });
  message.add_message(is_array ? 5 : 6, items);
}

void put_attribute(pbf_writer& owner, uint32_t field, const Attribute& attribute) {
  pbf_writer message(owner, field);
  put_text(message, 1, attribute.key);
  put_value(message, 2, attribute.value);
}

void put_attributes(pbf_writer& owner, uint32_t field, Attributes attributes) {
  for (const Attribute& attribute : attributes) put_attribute(owner, field, attribute);
}

void put_event(pbf_writer& span, const SpanEvent& event) {
  pbf_writer message(span, 11);
  message.add_fixed64(1, unix_nanos(event.time));
  put_text(message, 2, event.name);
  put_attributes(message, 3, event.attributes);
}

void put_link(pbf_writer& span, const SpanLink& link) {
  pbf_writer message(span, 13);
  put_id(message, 1, link.trace_id);
  put_id(message, 2, link.span_id);
  put_text(message, 3, link.trace_state);
  put_attributes(message, 4, link.attributes);
  if (link.flags != 0) message.add_fixed32(6, link.flags);
}

std::string encoded_resource(Attributes resource) {
  std::string field;
  pbf_writer owner(field);
  if (pbf_writer message(owner, 1); !resource.empty()) put_attributes(message, 1, resource);
  return field;
}

std::string encoded_scope(const Scope& scope) {
  std::string field;
  pbf_writer owner(field);
  {
    pbf_writer message(owner, 1);
    put_text(message, 1, scope.name);
    put_text(message, 2, scope.version);
    put_attributes(message, 3, scope.attributes);
  }
  return field;
}

}  // namespace

void OtlpProtobufWriter::set_origin(const Origin& origin) {
  std::string resource = encoded_resource(origin.resource);
  std::string scope = encoded_scope(origin.scope);
  if (resource == resource_ && scope == scope_) return;
  close_run();
  resource_ = std::move(resource);
  scope_ = std::move(scope);
}

void OtlpProtobufWriter::add(const Span& span) {
  pbf_writer list(records_);
  pbf_writer message(list, 2);
  put_id(message, 1, span.trace_id);
  put_id(message, 2, span.span_id);
  put_text(message, 3, span.trace_state);
  if (span.parent_span_id) put_id(message, 4, span.parent_span_id);
  put_text(message, 5, span.name);
  message.add_enum(6, otlp_number(span.kind));
  message.add_fixed64(7, unix_nanos(span.start));
  message.add_fixed64(8, unix_nanos(span.end));
  put_attributes(message, 9, span.attributes);
  for (const SpanEvent& event : span.events) put_event(message, event);
  for (const SpanLink& link : span.links) put_link(message, link);
  if (span.status != SpanStatus::kUnset || !span.status_message.empty()) {
    pbf_writer status(message, 15);
    put_text(status, 2, span.status_message);
    status.add_enum(3, std::to_underlying(span.status));
  }
  if (span.flags != 0) message.add_fixed32(16, span.flags);
}

void OtlpProtobufWriter::add(const LogRecord& record, const Origin& origin) {
  set_origin(origin);
  pbf_writer list(records_);
  pbf_writer message(list, 2);
  message.add_fixed64(1, unix_nanos(record.time));
  message.add_enum(2, record.severity);
  put_text(message, 3, record.severity_text);
  put_value(message, 5, record.body);
  put_attributes(message, 6, record.attributes);
  if (record.trace_id) put_id(message, 9, record.trace_id);
  if (record.span_id) put_id(message, 10, record.span_id);
  put_text(message, 12, record.event_name);
  message.add_uint32(kOccurrenceField, record.occurrence);
}

void OtlpProtobufWriter::close_run() {
  if (records_.empty()) return;
  std::string run = resource_;
  pbf_writer(run).add_bytes_vectored(2, scope_, records_);
  pbf_writer(request_).add_message(1, run);
  records_.clear();
}

std::string OtlpProtobufWriter::take() {
  close_run();
  return std::exchange(request_, {});
}

}  // namespace spanfold::formats
