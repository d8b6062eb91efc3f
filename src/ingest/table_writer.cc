#include "ingest/table_writer.h"

#include "base/log.h"
#include "engine/failure.h"

namespace spanfold::ingest {
namespace {

// Why the exception that is being handled refuses a batch.
struct Failure {
  Error refusal;
  bool is_of_store = false;  // No other batch would fare better.
  bool is_of_memory = false;
};

Failure current_failure() {
  try {
    throw;
  } catch (const engine::OutOfMemory& error) {
    return {.refusal = error, .is_of_memory = true};
  } catch (const Error& error) {
    if (error.fault() == Fault::kInvalid || error.fault() == Fault::kTooLarge) return {error};
    // Senders drop their data on a 500, so even a fault of the server's own invites a retry.
    return {.refusal = {Fault::kUnavailable, error.what()}, .is_of_store = error.fault() == Fault::kUnavailable};
  } catch (const std::exception& error) {
    return {Error(Fault::kUnavailable, error.what())};
  }
}

}  // namespace

std::vector<TableWriter::Written> TableWriter::write(std::span<const Batch* const> batches) {
  std::optional<Failure> shared;
  try {
    return write_together(batches);
  } catch (const std::exception&) {
    repeats_.reset();
    shared = current_failure();
  }

  std::vector<Written> outcomes;
  while (outcomes.size() < batches.size() && !shared->is_of_store) {
    const Batch& batch = *batches[outcomes.size()];
    try {
      outcomes.emplace_back(write_alone(batch, shared->is_of_memory && batches.size() == 1));
    } catch (const std::exception&) {
      repeats_.reset();
      const Failure own = current_failure();
      if (own.is_of_store) {
        shared = own;
      } else {
        log::error("can't commit a request of tenant {}: {}", batch.tenant().name(), own.refusal.what());
        outcomes.emplace_back(std::unexpect, own.refusal);
      }
    }
  }
  if (shared->is_of_store) log::error("can't commit: {}", shared->refusal.what());
  outcomes.resize(batches.size(), std::unexpected(shared->refusal));
  return outcomes;
}

// Repeats need their entries too: an earlier attempt may have ended before it could confirm them.
void TableWriter::insert(std::span<const Batch* const> batches, std::span<const std::string> blocks) {
  entries_.prepare(batches);
  before_insert_();
  if (!blocks.empty()) store_.engine().insert(target_.table.name, blocks);
  entries_.confirm(batches);
}

TableWriter::Selections TableWriter::select_new(std::span<const Batch* const> batches) {
  if (!repeats_) repeats_.emplace(store_, target_, remembered_rows_);
  Selections new_rows = repeats_->select_new(batches);
  if (target_.drop_duplicates != nullptr) target_.drop_duplicates(store_, batches, new_rows);
  return new_rows;
}

std::vector<TableWriter::Written> TableWriter::write_together(std::span<const Batch* const> batches) {
  const Selections new_rows = select_new(batches);
  std::vector<Written> counts;
  std::vector<std::string> blocks;
  for (size_t i = 0; i < batches.size(); ++i) {
    counts.emplace_back(new_rows[i].size());
    if (!new_rows[i].empty()) blocks.push_back(batches[i]->encode(new_rows[i]));
  }
  insert(batches, blocks);
  return counts;
}

// A batch that takes too much memory is tried in pieces. Every tenant waits meanwhile, so there are only a few.
size_t TableWriter::write_alone(const Batch& batch, bool ran_out_of_memory) {
  constexpr size_t kMostPieces = 16;
  const size_t rows = batch.keys().size();
  size_t written = 0;
  const auto fits_in = [&](size_t pieces) { return try_insert(batch, (rows + pieces - 1) / pieces, rows, written); };
  if ((!ran_out_of_memory && fits_in(1)) || fits_in(kMostPieces / 4) || fits_in(kMostPieces)) return written;

  // Other work may have had the memory. If so, even a single ordinary row fails, or else the pieces fit by now.
  const bool has_huge_rows = batch.bytes() / rows > store_.options().limits.memory / 256;
  if (!has_huge_rows && !try_insert(batch, 1, 1, written)) {
    throw engine::OutOfMemory("the store is short of memory: send again shortly, or raise --max-memory");
  }
  if (fits_in(kMostPieces)) return written;
  fail(Fault::kTooLarge, "the request takes too much memory to store: send smaller ones, or raise --max-memory");
}

// Inserts up to `most_rows` of the rows that are not stored yet, and adds their number to `written`.
bool TableWriter::try_insert(const Batch& batch, size_t rows_per_insert, size_t most_rows, size_t& written) {
  try {
    const std::vector<uint32_t> new_rows = select_new({{&batch}}).front();
    if (new_rows.empty()) insert({{&batch}}, {});
    for (auto rest = std::span(new_rows).first(std::min(most_rows, new_rows.size())); !rest.empty();) {
      const auto piece = rest.first(std::min(rows_per_insert, rest.size()));
      insert({{&batch}}, std::array{batch.encode(piece)});
      written += piece.size();
      rest = rest.subspan(piece.size());
    }
    return true;
  } catch (const engine::OutOfMemory&) {
    repeats_.reset();
    return false;
  }
}

}  // namespace spanfold::ingest
