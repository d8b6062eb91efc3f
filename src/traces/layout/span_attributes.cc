#include "traces/layout/span_attributes.h"

#include "store/tables.h"
#include "traces/layout/labels.h"

namespace spanfold::traces {
namespace {

// Each is an array of pairs of a field and its value.

Sql pairs_in_columns(const Sql& prefix) {
  return sql(R"(arrayMap((key, text, letter) -> (concat({}, toString(key)), concat(letter, text)), mapKeys(attributes),
                         mapValues(attributes), arrayResize(splitByString('', toString(attribute_types)), length(attributes))))",
             prefix);
}

// `object` is a text of typed JSON and any path into it.
Sql pairs_in_json(std::string_view prefix, const Sql& object) {
  return sql(
      "arrayMap(pair -> (concat({}, pair.1), arrayStringConcat(pair.2)), JSONExtractKeysAndValues({}, "
      "'Array(String)'))",
      prefix, object);
}

Sql pairs_of_extras() {
  return sql(R"(arrayDistinct(arrayFlatten(arrayConcat(
      arrayMap(event -> arrayPushBack({}, ('event:name', concat('s', JSONExtractString(event, 'name')))), JSONExtractArrayRaw(extras, 'events')),
      arrayMap(link -> {}, JSONExtractArrayRaw(extras, 'links'))))))",
             pairs_in_json("event.", sql("event, 'attributes'")), pairs_in_json("link.", sql("link, 'attributes'")));
}

// A subquery for the `id` and the `pairs` of each shape.
Sql shapes_with(const store::Reader& reader, Window window, const Sql& pairs) {
  return sql("(SELECT id, any({}) AS pairs FROM {} GROUP BY id)", pairs,
             reader.from(store::kSpanShapes, sql("day >= toDate({})", store::day_of(window.from))));
}

}  // namespace

// What many spans share is counted before it is taken apart.
Sql count_attributes(const store::Reader& reader, Window window, const Sql& rows, const Sql& groups) {
  const Sql shapes = shapes_with(reader, window, pairs_in_columns(sql("if(is_resource, 'resource.', 'span.')")));
  return sql(R"(
      SELECT place, is_chosen, pair.1 AS field, pair.2 AS value, subtotal FROM (
          SELECT place, is_chosen, subtotal, arrayJoin(arrayFilter({is_short}, arrayConcat(
              [('name', concat('s', toString(sent_name))), ('kind', concat('K', toString(kind))), ('status', concat('K', toString(status))),
               ('statusMessage', concat('s', status_message)),
               ('instrumentation:name', concat('s', JSONExtractString(scope_text, 'name'))),
               ('instrumentation:version', concat('s', JSONExtractString(scope_text, 'version')))],
              of_span.pairs, of_resource.pairs, {resource}, {scope}))) AS pair
          FROM (SELECT {groups}, sent_name, kind, status, status_message, toString(shape) AS span_shape,
                       toString(resource_id) AS resource_shape, toString(resource) AS resource_text, toString(scope) AS scope_text, count() AS subtotal
                FROM {rows} GROUP BY ALL) AS alike
          LEFT ANY JOIN {shapes} AS of_span ON of_span.id = span_shape
          LEFT ANY JOIN {shapes} AS of_resource ON of_resource.id = resource_shape
          UNION ALL
          SELECT {groups}, count() AS subtotal, arrayJoin(arrayFilter({is_short}, {own})) AS pair FROM {rows} GROUP BY place, is_chosen, pair
          UNION ALL
          SELECT {groups}, count() AS subtotal, arrayJoin(arrayFilter({is_short}, {extras})) AS pair FROM {rows} AND extras != '' GROUP BY place, is_chosen, pair))",
             named("is_short", sql("each -> length(each.2) <= 1025")), named("groups", groups), named("rows", rows),
             named("shapes", shapes), named("resource", pairs_in_json("resource.", sql("resource_text"))),
             named("scope", pairs_in_json("instrumentation.", sql("scope_text, 'attributes'"))),
             named("own", pairs_in_columns(sql("'span.'"))), named("extras", pairs_of_extras()));
}

Sql shaped_attributes(store::Reader& reader, Window window, const SpanExpression& filter) {
  const SpanQuestion question{
      window, filter, {SpanExpression::of_columns(sql("[shape, resource_id]"), {"shape", "resource_id"})}};
  const Sql ids = select_spans(reader, question, [](const SpanSource& source) {
    return sql("SELECT toString(arrayJoin({})) FROM (SELECT DISTINCT shape, resource_id FROM {})", source.values[0],
               source.from);
  });
  return sql(
      "SELECT concat(if(is_resource, 'resource.', 'span.'), toString(arrayJoin(arrayConcat(mapKeys(attributes), "
      "mapKeys(own_keys))))) AS field FROM {}",
      reader.from(store::kSpanShapes, sql("day >= toDate({}) AND id IN ({})", store::day_of(window.from), ids)));
}

// A span's attribute hides its resource's of the same key, so spans are alike only if they have the same own keys.
Sql count_filter_values(const store::Reader& reader, Window window, const Sql& rows, const Sql& in_focus) {
  return sql(
      R"(
      SELECT in_focus, pair.1 AS key, pair.2 AS value, subtotal FROM (
          SELECT in_focus, subtotal, arrayJoin(arrayConcat(
              [('', '')],
              arrayFilter(each -> each.1 != 'sent_name' AND each.2 != '', arrayZip({labels}, splitByChar('\xFF', all_labels))),
              arrayMap(each -> (concat('attr.', each.1), each.2), arrayConcat(of_span.pairs, arrayFilter(
                  each -> NOT has(own_names, each.1) AND NOT arrayExists(other -> other.1 = each.1, of_span.pairs),
                  arrayConcat(of_resource.pairs, arrayMap(own -> (own.1, own.2[2]),
                                                          JSONExtractKeysAndValues(resource_text, 'Array(String)')))))))) AS pair
          FROM (SELECT toBool({in_focus}) AS in_focus, toString(labels) AS all_labels, toString(shape) AS span_shape,
                       toString(resource_id) AS resource_shape, toString(resource) AS resource_text,
                       mapKeys(attributes) AS own_names, count() AS subtotal
                FROM {rows} GROUP BY ALL) AS alike
          LEFT ANY JOIN {shapes} AS of_span ON of_span.id = span_shape
          LEFT ANY JOIN {shapes} AS of_resource ON of_resource.id = resource_shape
          UNION ALL
          SELECT in_focus, 1, (concat('attr.', toString(own_name)), own_text)
          FROM (SELECT toBool({in_focus}) AS in_focus, attributes FROM {rows})
          ARRAY JOIN mapKeys(attributes) AS own_name, mapValues(attributes) AS own_text)
      WHERE length(value) <= 1024)",
      named("rows", rows), named("in_focus", in_focus), named("labels", kLabels),
      named("shapes", shapes_with(reader, window,
                                  sql("arrayZip(CAST(mapKeys(attributes) AS Array(String)), mapValues(attributes))"))));
}

}  // namespace spanfold::traces
