#include "activity/layout/row_block.h"

namespace spanfold::activity {

RowBlock::RowBlock(const Rows& source, std::string_view tenant, Timestamp version)
    : source_(source), tenant_name_(tenant), row_version_(version), stored_(source.table().columns.size()) {
  for (size_t i = 0; i < stored_.size(); ++i) {
    const activity::Column& column = source.table().columns[i];
    if (column.need == Need::kUnused) continue;
    switch (column.type) {
      case Type::kId:
      case Type::kTime:
        stored_[i].emplace<engine::Values<int64_t>>(*this, column.name, "Int64");
        break;
      case Type::kCode:
        stored_[i].emplace<engine::Values<int16_t>>(*this, column.name, "Int16");
        break;
      case Type::kFlag:
        stored_[i].emplace<engine::Values<bool>>(*this, column.name, "Bool");
        break;
      case Type::kText:
      case Type::kHash:
        stored_[i].emplace<engine::Texts>(*this, column.name);
        break;
      case Type::kTag:
        stored_[i].emplace<engine::Labels>(*this, column.name);
        break;
    }
  }
}

void RowBlock::add(std::span<const Cell> cells, bool deleted) {
  tenant_.add(tenant_name_);
  version_.add(row_version_);
  deleted_.add(deleted);
  for (size_t i = 0; i < stored_.size(); ++i) {
    const Cell cell = cells[i];
    std::visit(
        [&]<typename Held>(Held& column) {
          if constexpr (std::same_as<Held, engine::Values<int64_t>>) {
            column.add(cell);
          } else if constexpr (std::same_as<Held, engine::Values<int16_t>>) {
            column.add(static_cast<int16_t>(cell));
          } else if constexpr (std::same_as<Held, engine::Values<bool>>) {
            column.add(cell != 0);
          } else if constexpr (!std::same_as<Held, std::monostate>) {
            column.add(source_.text(cell));
          }
        },
        stored_[i]);
  }
}

}  // namespace spanfold::activity
