#pragma once

#include <cstdint>
#include <stop_token>
#include <string>

#include "engine/sql.h"
#include "model/tenant.h"
#include "store/store.h"
#include "store/table.h"

namespace spanfold::store {

// Some of one table's rows. The tenant is no part of the condition: it is added to it.
struct RowSet {
  const Table* table;
  Sql condition = sql("true");
};

uint64_t count_rows(Store& store, const Tenant& tenant, const RowSet& rows, const std::stop_token& cancel = {});

// The right to erase, which one thread of one server has at a time: a caller that still waits for a mutation would fail
// if another had it forgotten, and rows that are being converted would come back.
class Eraser {
 public:
  // Waits for its turn.
  explicit Eraser(Store& store, std::stop_token cancel = {});

  // Rewrites every part that holds one of the rows, and its rollups, and has the engine forget the condition.
  // Harmless when repeated.
  void erase(const Tenant& tenant, const RowSet& rows) const;

 private:
  Store& store_;
  std::stop_token cancel_;
  Lease lease_;
};

// Waits until the parts that have been replaced by now are off the disk, and says whether they are.
// A damaged part that was set aside stays until someone deletes it.
// A running query or backup keeps those that it reads, and a ClickHouse server keeps all of them for some minutes.
bool await_removal(Store& store, Duration timeout, const std::stop_token& cancel = {});

}  // namespace spanfold::store
