#include "traces/erasure.h"

#include "traces/span_filter.h"

namespace spanfold::traces {

store::RowSet spans_carrying(std::span<const std::string> keys, std::string_view value) {
  store::RowSet spans{"spans", "false", engine::Params().set("value", value)};
  for (const std::string& key : keys) {
    const std::string own = text_expression("attr." + key, spans.params);
    spans.condition += fmt::format(R"(
        OR {} = {{value:String}}
        OR arrayExists(event -> JSONExtractString(event, 'attributes', {}, 2) = {{value:String}},
                       JSONExtractArrayRaw(extras, 'events')))",
                                   own, spans.params.bind("String", key));
  }
  return spans;
}

}  // namespace spanfold::traces
