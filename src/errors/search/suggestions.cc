#include "errors/search/suggestions.h"

#include "base/error.h"
#include "errors/search/search.h"

namespace spanfold::errors {

std::vector<ValueCount> suggest(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                                size_t limit) {
  if (key == "state") fail(Fault::kInvalid, "state is a group's, and has no values among events");
  const Sql value = key.empty() ? sql("concat('attr.', arrayJoin(mapKeys(attributes)))")
                                : event_column(parse_field(key, error_keys())).as_text();
  const Sql is_wanted = sql("value != '' AND positionCaseInsensitiveUTF8(value, {}) > 0", typed);
  std::vector<ValueCount> values;
  reader.select(sql(R"(
      SELECT value, count() AS events
      FROM (SELECT toString({}) AS value FROM {} LIMIT 500000)
      GROUP BY value
      ORDER BY events DESC, value
      LIMIT {})",
                    value, Search::plan(reader, window).from(reader, is_wanted), limit),
                [&](std::string text, uint64_t count) { values.push_back({std::move(text), count}); });
  return values;
}

}  // namespace spanfold::errors
