#include "engine/native.h"

#include <cstring>
#include <map>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::engine {
namespace {

size_t fixed_width(std::string_view name, std::string_view argument) {
  static const std::map<std::string_view, size_t> kWidths{
      {"Bool", 1},   {"Enum8", 1},    {"Enum16", 2},     {"Date", 2},
      {"Date32", 4}, {"DateTime", 4}, {"DateTime64", 8}, {"UUID", 16},
  };
  if (const auto known = kWidths.find(name); known != kWidths.end()) return known->second;
  if (name == "FixedString") return parse_number<size_t>(argument).value_or(0);
  for (const std::string_view family : {"UInt", "Int", "Float"}) {
    if (name.starts_with(family)) return parse_number<size_t>(name.substr(family.size())).value_or(0) / 8;
  }
  return 0;
}

// Walks over columns without decoding them. Past the end of the bytes it reads zeros, and is no longer `whole`.
class NativeWalker {
 public:
  explicit NativeWalker(std::string_view bytes) : rest_(bytes) {}

  bool whole() const { return whole_; }
  size_t unread() const { return rest_.size(); }

  uint64_t length() {
    uint64_t length = 0;
    for (int shift = 0; shift < 64; shift += 7) {
      const auto byte = fixed<uint8_t>();
      length |= uint64_t{byte & 0x7fU} << shift;
      if (byte < 0x80) break;
    }
    return length;
  }

  void skip_column(uint64_t rows) {
    take(length());
    const std::string_view type = take(length());
    if (rows == 0 || !whole_) return;
    if (type.size() > kLongestType) refuse(type);
    // Each dictionary's version comes before any of the column's values.
    constexpr std::string_view kDictionary = "LowCardinality(";
    for (size_t at = type.find(kDictionary); at != std::string_view::npos; at = type.find(kDictionary, at + 1)) take(8);
    skip_values(type, rows);
  }

 private:
  static constexpr size_t kLongestType = 4096;  // Bounds the recursion.

  [[noreturn]] static void refuse(std::string_view type) {
    fail(Fault::kInvalid, "can't read a column of type {}", excerpt(type));
  }

  std::string_view take(uint64_t count, size_t width = 1) {
    whole_ = whole_ && count <= rest_.size() / width;
    if (!whole_) return {};
    const std::string_view taken = rest_.substr(0, count * width);
    rest_.remove_prefix(taken.size());
    return taken;
  }

  template <typename Number>
  Number fixed() {
    Number number = 0;
    if (const std::string_view bytes = take(sizeof number); whole_) std::memcpy(&number, bytes.data(), sizeof number);
    return number;
  }

  // An array or a map is each row's end offset, and then all the items.
  uint64_t skip_offsets(uint64_t rows) {
    take(rows - 1, sizeof(uint64_t));
    return fixed<uint64_t>();
  }

  void skip_dictionary(std::string_view type, uint64_t rows) {
    const size_t index_width = size_t{1} << (fixed<uint64_t>() & 3);
    constexpr std::string_view kNullable = "Nullable(";
    if (type.starts_with(kNullable)) type = type.substr(kNullable.size(), type.size() - kNullable.size() - 1);
    skip_values(type, fixed<uint64_t>());
    take(sizeof(uint64_t));
    take(rows, index_width);
  }

  void skip_values(std::string_view type, uint64_t rows) {
    if (rows == 0) return;
    const std::string_view name = type.substr(0, type.find('('));
    const std::string_view argument = name == type ? "" : type.substr(name.size() + 1, type.size() - name.size() - 2);
    if (name == "String") {
      for (uint64_t row = 0; row < rows && whole_; ++row) take(length());
    } else if (name == "Nullable") {
      take(rows);
      skip_values(argument, rows);
    } else if (name == "Array") {
      skip_values(argument, skip_offsets(rows));
    } else if (name == "Map") {
      const uint64_t entries = skip_offsets(rows);
      const size_t comma = argument.find(',');
      skip_values(argument.substr(0, comma), entries);
      skip_values(trim(argument.substr(comma + 1)), entries);
    } else if (name == "LowCardinality") {
      skip_dictionary(argument, rows);
    } else if (const size_t width = fixed_width(name, argument); width > 0) {
      take(rows, width);
    } else {
      refuse(type);
    }
  }

  std::string_view rest_;
  bool whole_ = true;
};

}  // namespace

std::optional<NativeBlock> first_block(std::string_view bytes) {
  NativeWalker walker(bytes);
  const uint64_t columns = walker.length();
  const uint64_t rows = walker.length();
  for (uint64_t column = 0; column < columns && walker.whole(); ++column) walker.skip_column(rows);
  if (!walker.whole()) return std::nullopt;
  return NativeBlock{bytes.size() - walker.unread(), rows};
}

}  // namespace spanfold::engine
