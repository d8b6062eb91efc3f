#include "store/upkeep/finding.h"

#include <utility>

#include <fmt/format.h>

#include "store/tables.h"

namespace spanfold::store {

std::string explain(const Finding& finding) {
  using Problem = Finding::Problem;
  const std::string_view fix = finding.repaired ? "rebuilt" : "`spanfold verify --repair` rebuilds it";
  const std::string_view table = public_name_of(finding.table);
  switch (finding.problem) {
    case Problem::kDiffers:
      return fmt::format("{} differs from the rows of {} in part {}: {}", finding.rollup, table, finding.part, fix);
    case Problem::kDamagedRollup:
      return fmt::format("{} is damaged in part {}: {}", finding.rollup, finding.part, fix);
    case Problem::kDamagedRows:
      return fmt::format("the rows of {} in part {} are damaged: `spanfold verify --repair` sets them aside", table,
                         finding.part);
    case Problem::kSetAside:
      return fmt::format("damaged rows of {} were set aside: restore a backup or send them again, then delete {}",
                         table, finding.part);
    case Problem::kMissingShapes:
      return fmt::format("some {} lack their shapes, and so their attributes: restore a backup, or send them again",
                         table);
  }
  std::unreachable();
}

}  // namespace spanfold::store
