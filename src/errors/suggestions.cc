#include "errors/suggestions.h"

#include "errors/search.h"

namespace spanfold::errors {

std::vector<ValueCount> suggest(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                                size_t limit) {
  const Search search(reader, window, {});
  engine::Params params = search.params();
  const std::string value =
      key.empty() ? "concat('attr.', arrayJoin(mapKeys(attributes)))" : text_of_key(std::string(key), params);
  std::vector<ValueCount> values;
  reader.select(fmt::format(R"(
      SELECT value, count() AS events
      FROM (SELECT toString({}) AS value FROM error_events
            WHERE {} AND value != '' AND positionCaseInsensitiveUTF8(value, {{typed:String}}) > 0
            LIMIT 500000)
      GROUP BY value
      ORDER BY events DESC, value
      LIMIT {{limit:UInt64}})",
                            value, search.where()),
                params.set("typed", typed).set("limit", limit),
                [&](std::string text, uint64_t count) { values.push_back({std::move(text), count}); });
  return values;
}

}  // namespace spanfold::errors
