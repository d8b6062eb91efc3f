#pragma once

#include <string>

#include "ingest/batch.h"
#include "logs/log_columns.h"
#include "model/log_record.h"

namespace spanfold::logs {

// Turns the records that name a trace into rows of the log table.
class LogBatch final : public ingest::Batch {
 public:
  LogBatch(Tenant tenant, Duration retention);

  void add(const LogRecord& record, const Origin& origin);

 private:
  void add_resource(Attributes resource);

  uint64_t resource_hash_ = 0;
  LogColumns columns_{*this};
};

}  // namespace spanfold::logs
