#include "engine/block.h"

#include <numeric>

#include "base/error.h"

namespace spanfold::engine {
namespace {

// LowCardinality in Native: this version first; then, unless there are no values, the dictionary and the indexes.
constexpr uint64_t kDictionaryVersion = 1;
constexpr uint64_t kIndexesAreUInt32 = 2;
constexpr uint64_t kHasOwnDictionary = 1 << 9;

template <typename Number>
void append_fixed(std::string& out, Number number) {
  out.append(reinterpret_cast<const char*>(&number), sizeof number);
}

void append_length(std::string& out, size_t length) {
  for (; length >= 0x80; length >>= 7) out += static_cast<char>(length | 0x80);
  out += static_cast<char>(length);
}

void append_string(std::string& out, std::string_view text) {
  append_length(out, text.size());
  out += text;
}

void append_dictionary(std::string& out, const StringPool& pool, std::span<const uint32_t> numbers, Selection rows) {
  if (rows.empty()) return;
  const StringList& strings = pool.strings();
  append_fixed(out, kIndexesAreUInt32 | kHasOwnDictionary);
  append_fixed<uint64_t>(out, strings.size());
  for (size_t i = 0; i < strings.size(); ++i) append_string(out, strings[i]);
  append_fixed<uint64_t>(out, rows.size());
  for (const uint32_t row : rows) append_fixed(out, numbers[row]);
}

}  // namespace

size_t Block::rows() const { return columns_.front()->rows(); }

size_t Block::bytes() const {
  size_t total = 0;
  for (const Column* column : columns_) total += column->bytes();
  return total;
}

std::string Block::encode() const {
  std::vector<uint32_t> all(rows());
  std::iota(all.begin(), all.end(), 0);
  return encode(all);
}

std::string Block::encode(Selection rows) const {
  std::string out;
  out.reserve(bytes());
  append_length(out, columns_.size());
  append_length(out, rows.size());
  for (const Column* column : columns_) {
    if (column->rows() != this->rows()) fail(Fault::kInternal, "column {} was left out of a row", column->name_);
    append_string(out, column->name_);
    append_string(out, column->type_);
    if (!rows.empty()) column->encode(rows, out);
  }
  return out;
}

void Texts::encode(Selection rows, std::string& out) const {
  for (const uint32_t row : rows) append_string(out, texts_[row]);
}

void Labels::encode(Selection rows, std::string& out) const {
  append_fixed(out, kDictionaryVersion);
  append_dictionary(out, pool_, numbers_, rows);
}

void Maps::encode(Selection rows, std::string& out) const {
  append_fixed(out, kDictionaryVersion);
  std::vector<uint32_t> entries;
  entries.reserve(keys_.size());
  for (const uint32_t row : rows) {
    for (uint32_t entry = bounds_[row]; entry < bounds_[row + 1]; ++entry) entries.push_back(entry);
    append_fixed<uint64_t>(out, entries.size());
  }
  append_dictionary(out, key_pool_, keys_, entries);
  for (const uint32_t entry : entries) append_string(out, values_[entry]);
}

}  // namespace spanfold::engine
