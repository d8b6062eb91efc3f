#pragma once

#include <expected>
#include <functional>
#include <optional>
#include <span>
#include <utility>
#include <vector>

#include "base/error.h"
#include "ingest/entry_writer.h"
#include "ingest/repeats.h"

namespace spanfold::ingest {

// Stores the new rows of batches in one table: in one INSERT if it can, and else so that one batch's fault costs no
// other. Not thread-safe.
class TableWriter {
 public:
  // How many of a batch's rows were new. A refusal is kUnavailable, unless no retry of this batch can succeed.
  using Written = std::expected<size_t, Error>;

  // `before_insert` may throw, to refuse rows that were taken for new but may no longer be.
  TableWriter(
      store::Store& store, const Target& target, size_t remembered_rows, std::function<void()> before_insert = [] {})
      : store_(store), target_(target), remembered_rows_(remembered_rows), before_insert_(std::move(before_insert)) {}

  // For when others may have written to the table.
  void forget_rows() { repeats_.reset(); }

  // One outcome for each batch. Every refusal is logged.
  std::vector<Written> write(std::span<const Batch* const> batches);

 private:
  using Selections = std::vector<std::vector<uint32_t>>;

  void insert(std::span<const Batch* const> batches, std::span<const std::string> blocks);
  Selections select_new(std::span<const Batch* const> batches);
  std::vector<Written> write_together(std::span<const Batch* const> batches);
  size_t write_alone(const Batch& batch, bool ran_out_of_memory);
  bool try_insert(const Batch& batch, size_t rows_per_insert, size_t most_rows, size_t& written);

  store::Store& store_;
  const Target& target_;
  const size_t remembered_rows_;
  const std::function<void()> before_insert_;
  // A failed insert may have stored some rows all the same. This is then discarded, so that the store is asked.
  std::optional<Repeats> repeats_;
  EntryWriter entries_{store_, target_.table.dictionary};
};

}  // namespace spanfold::ingest
