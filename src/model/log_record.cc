#include "model/log_record.h"

#include "base/hash.h"

namespace spanfold {

Uint128 hash_of(const LogRecord& record) {
  return hash_fields(record.time, record.severity, record.severity_text, record.event_name, record.body.text,
                     record.trace_id, record.span_id, hash_of(record.attributes));
}

}  // namespace spanfold
