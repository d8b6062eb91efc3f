#pragma once

#include <variant>
#include <vector>

#include "activity/layout/rows.h"
#include "base/time.h"
#include "engine/block.h"

namespace spanfold::activity {

// Rows on their way into a table, all of one tenant and version.
class RowBlock : public engine::Block {
 public:
  // `source` holds the texts that the cells stand for.
  RowBlock(const Rows& source, std::string_view tenant, Timestamp version);

  // One cell for each of the table's columns.
  void add(std::span<const Cell> cells, bool deleted);

 private:
  using Stored = std::variant<std::monostate, engine::Values<int64_t>, engine::Values<int16_t>, engine::Values<bool>,
                              engine::Texts, engine::Labels>;

  const Rows& source_;
  std::string_view tenant_name_;
  Timestamp row_version_;

  engine::Labels tenant_{*this, "tenant"};
  engine::Values<Timestamp> version_{*this, "version", "Int64"};
  engine::Values<bool> deleted_{*this, "deleted", "Bool"};
  std::vector<Stored> stored_;  // By column. Never resized, since the block knows them by address.
};

}  // namespace spanfold::activity
