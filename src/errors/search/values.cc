#include "errors/search/values.h"

#include "errors/search/search.h"

namespace spanfold::errors {

std::vector<ValueCount> suggest(store::Reader& reader, Window window, std::string_view key, std::string_view typed,
                                size_t limit) {
  const Sql value = key.empty()
                        ? sql("concat('attr.', arrayJoin(mapKeys(attributes)))")
                        : event_column(parse_field(key == "first_version" ? "version" : key, error_keys())).as_text();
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

std::vector<ValueCount> spread_of(store::Reader& reader, const Search& search, Fingerprint group,
                                  const query::Field& field, size_t limit) {
  std::vector<ValueCount> values;
  reader.select(sql(R"(
      SELECT toString({}) AS value, count() AS events FROM {}
      GROUP BY value HAVING value != '' ORDER BY events DESC, value LIMIT {})",
                    event_column(field).as_text(), search.from(reader, search.view().members_of({&group, 1})), limit),
                [&](std::string text, uint64_t count) { values.push_back({std::move(text), count}); });
  return values;
}

}  // namespace spanfold::errors
