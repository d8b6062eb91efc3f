#pragma once

#include <cstdint>
#include <span>
#include <string_view>
#include <utility>
#include <vector>

#include "activity/layout/tables.h"
#include "engine/string_pool.h"

namespace spanfold::activity {

// A value as its column's Type holds it. A text is its number in the Rows that it belongs to.
using Cell = int64_t;

// Whole rows of one table, in the order given. A deletion is a row of which only the key counts.
class Rows {
 public:
  using Key = std::pair<int64_t, int64_t>;  // The second is 0 where the key is one column.

  explicit Rows(const Table& table) : table_(&table) {}

  // Makes a row the deletion of its key.
  void erase(size_t row) { deleted_[row] = true; }
  Cell& at(size_t row, size_t column) { return cells_[row * table_->columns.size() + column]; }

  // One cell for each of the table's columns.
  void add(std::span<const Cell> cells, bool deleted) {
    cells_.insert(cells_.end(), cells.begin(), cells.end());
    deleted_.push_back(deleted);
  }
  Cell intern(std::string_view text) { return texts_.intern(text); }

  const Table& table() const { return *table_; }
  size_t size() const { return deleted_.size(); }
  std::span<const Cell> operator[](size_t row) const {
    return std::span(cells_).subspan(row * table_->columns.size(), table_->columns.size());
  }
  bool deleted(size_t row) const { return deleted_[row]; }
  Key key(size_t row) const { return {(*this)[row][0], table_->key().size() == 2 ? (*this)[row][1] : 0}; }
  std::string_view text(Cell cell) const { return texts_.strings()[static_cast<size_t>(cell)]; }

 private:
  const Table* table_;
  std::vector<Cell> cells_;
  std::vector<bool> deleted_;
  engine::StringPool texts_;
};

}  // namespace spanfold::activity
