#pragma once

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <type_traits>
#include <vector>

#include "engine/string_pool.h"

namespace spanfold::engine {

class Column;

// Row numbers, ascending.
using Selection = std::span<const uint32_t>;

// Rows in, columns buffered, ClickHouse's Native format out. Derive from it and declare the columns as members:
//
//   struct Visits : Block {
//     Values<Timestamp> time{*this, "time", "Int64"};
//     Labels page{*this, "page"};
//   };
//
// A row is one `add` to every column.
class Block {
 public:
  Block() = default;
  Block(const Block&) = delete;  // The columns are known by address.
  Block& operator=(const Block&) = delete;

  size_t rows() const;
  size_t bytes() const;

  std::string encode() const;
  std::string encode(Selection rows) const;

 private:
  friend class Column;
  std::vector<const Column*> columns_;
};

class Column {
 public:
  Column(const Column&) = delete;
  Column& operator=(const Column&) = delete;

 protected:
  Column(Block& block, std::string_view name, std::string_view type) : name_(name), type_(type) {
    block.columns_.push_back(this);
  }
  ~Column() = default;

 private:
  friend class Block;
  virtual size_t rows() const = 0;
  virtual size_t bytes() const = 0;
  virtual void encode(Selection rows, std::string& out) const = 0;

  std::string_view name_;
  std::string_view type_;
};

// Numbers, enums, ids and times. `type` is the ClickHouse type whose bytes T has.
template <typename T>
  requires std::is_trivially_copyable_v<T>
class Values final : public Column {
 public:
  Values(Block& block, std::string_view name, std::string_view type) : Column(block, name, type) {}

  void add(std::same_as<T> auto value) { bytes_.append(reinterpret_cast<const char*>(&value), sizeof(T)); }

 private:
  size_t rows() const override { return bytes_.size() / sizeof(T); }
  size_t bytes() const override { return bytes_.size(); }
  void encode(Selection rows, std::string& out) const override {
    for (const uint32_t row : rows) out.append(&bytes_[row * sizeof(T)], sizeof(T));
  }

  std::string bytes_;
};

// String.
class Texts final : public Column {
 public:
  Texts(Block& block, std::string_view name) : Column(block, name, "String") {}

  void add(std::string_view text) { texts_.add(text); }

 private:
  size_t rows() const override { return texts_.size(); }
  size_t bytes() const override { return texts_.bytes(); }
  void encode(Selection rows, std::string& out) const override;

  StringList texts_;
};

// LowCardinality(String): each distinct text is buffered and sent once.
class Labels final : public Column {
 public:
  Labels(Block& block, std::string_view name) : Column(block, name, "LowCardinality(String)") {}

  void add(std::string_view text) { numbers_.push_back(pool_.intern(text)); }
  // Adds the previous row's text again, without a look at it.
  void repeat() { numbers_.push_back(numbers_.back()); }

 private:
  size_t rows() const override { return numbers_.size(); }
  size_t bytes() const override { return pool_.strings().bytes() + sizeof(uint32_t) * numbers_.size(); }
  void encode(Selection rows, std::string& out) const override;

  StringPool pool_;
  std::vector<uint32_t> numbers_;
};

// Map(LowCardinality(String), String). A row is any number of `add_entry`, then `end_row`.
class Maps final : public Column {
 public:
  Maps(Block& block, std::string_view name) : Column(block, name, "Map(LowCardinality(String), String)") {}

  void add_entry(std::string_view key, std::string_view value) {
    keys_.push_back(key_pool_.intern(key));
    values_.add(value);
  }
  void end_row() { bounds_.push_back(static_cast<uint32_t>(keys_.size())); }

 private:
  size_t rows() const override { return bounds_.size() - 1; }
  size_t bytes() const override {
    return key_pool_.strings().bytes() + values_.bytes() + sizeof(uint32_t) * (keys_.size() + bounds_.size());
  }
  void encode(Selection rows, std::string& out) const override;

  StringPool key_pool_;
  std::vector<uint32_t> keys_;
  StringList values_;
  std::vector<uint32_t> bounds_{0};  // Row i has the entries from bounds_[i] to bounds_[i + 1].
};

}  // namespace spanfold::engine
