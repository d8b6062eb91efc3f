#include "engine/rows.h"

#include "base/error.h"

namespace spanfold::engine {
namespace {

// A type as RowBinary lays it out: without LowCardinality, and with every integer-like type as a signed integer.
std::string shape_of(std::string_view type) {
  const std::string_view name = type.substr(0, type.find('('));
  const auto argument = [&] { return shape_of(type.substr(name.size() + 1, type.size() - name.size() - 2)); };
  if (name == "LowCardinality") return argument();
  if (name == "Nullable" || name == "Array") return fmt::format("{}({})", name, argument());
  if (name == "Bool" || name == "Enum8") return "Int8";
  if (name == "Date" || name == "Enum16") return "Int16";
  if (name == "DateTime" || name == "Date32") return "Int32";
  if (name == "DateTime64") return "Int64";
  return std::string(name.starts_with("UInt") ? name.substr(1) : type);
}

}  // namespace

void RowReader::finish() const {
  if (!unread_.empty()) fail(Fault::kUnavailable, "the engine's reply was cut off");
}

void RowReader::read_header(const std::vector<std::string>& expected_shapes) {
  const auto names = read<std::vector<std::string_view>>();
  if (names.size() != expected_shapes.size()) {
    fail(Fault::kInternal, "a query gave {} columns, not {}", names.size(), expected_shapes.size());
  }
  for (size_t i = 0; i < names.size(); ++i) {
    const auto type = read<std::string_view>();
    if (shape_of(type) != expected_shapes[i]) {
      fail(Fault::kInternal, "column {} is {}, but is read as {}", names[i], type, expected_shapes[i]);
    }
  }
  header_read_ = true;
}

size_t RowReader::read_length() {
  size_t length = 0;
  for (int shift = 0;; shift += 7) {
    const auto byte = read<uint8_t>();
    length |= size_t{byte & 0x7fU} << shift;
    if (byte < 0x80) return length;
  }
}

std::string_view RowReader::take(size_t size) {
  if (size > rest_.size()) throw OutOfBytes();
  const std::string_view taken = rest_.substr(0, size);
  rest_.remove_prefix(size);
  return taken;
}

}  // namespace spanfold::engine
