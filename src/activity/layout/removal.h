#pragma once

#include <cstdint>
#include <vector>

#include "activity/layout/rows.h"
#include "store/reader.h"

// Users whose activity must go: those deleted at the source, and those erased here.
namespace spanfold::activity {

// What a user authored.
struct Authored {
  uint64_t events = 0;
  uint64_t issues = 0;
  uint64_t merge_requests = 0;
};

// Deletes the user's events from disk, and blanks the user's names and the author of their issues and merge requests.
// The user joins a stored suppression list, so no later sync or upload brings any of it back. Their rights stay.
// Returns what there was; a dry run only counts. Harmless when repeated, and finished by `purge` after a crash.
Authored erase_user(store::Store& store, const Tenant& tenant, int64_t user, bool dry_run);

// Takes removed users' activity off the disk, in every tenant where that is due. Until then, queries leave it out.
void purge(store::Store& store);

// Ascending.
std::vector<int64_t> removed_users(store::Reader& reader);
// Strips rows that are about to be written of what `erase_user` or `purge` would take from them.
void suppress_removed_users(store::Reader& reader, Rows& rows);

}  // namespace spanfold::activity
