#include "activity/layout/event_block.h"

#include <algorithm>
#include <ranges>
#include <unordered_map>

#include "activity/layout/row_block.h"
#include "activity/reports/periods.h"

namespace spanfold::activity {
namespace {

// Where an event sits in the table's order.
struct Place {
  bool fingerprinted = false;
  uint16_t month = 0;
  int64_t author = 0;
  int64_t project = 0;

  bool operator==(const Place&) const = default;
};

struct History {
  Timestamp version;
  std::pair<Timestamp, Timestamp> last_stored;  // The version and created_at of the newest row that is no deletion.
  std::vector<Place> places;  // Deleted ones too: on a cluster, a failed insert may have left them on some shards.
};
using Histories = std::unordered_map<int64_t, History>;

class EventBlock : public RowBlock {
 public:
  EventBlock(const Rows& source, std::string_view tenant, Timestamp version)
      : RowBlock(source, tenant, version), table_(source.table()), blank_(table_.columns.size()) {}

  Place place_of(std::span<const Cell> cells) const {
    return {cells[fingerprint_] != 0, month_of(from_unix_nanos(cells[created_at_])), cells[author_], cells[project_]};
  }

  void add_event(std::span<const Cell> cells, const Place& place) { add_at(place, cells, /*deleted=*/false); }

  void add_deletion(int64_t id, const Place& place) {
    blank_.front() = id;
    blank_[author_] = place.author;
    blank_[project_] = place.project;
    add_at(place, blank_, /*deleted=*/true);
  }

 private:
  void add_at(const Place& place, std::span<const Cell> cells, bool deleted) {
    fingerprinted_.add(place.fingerprinted);
    month_.add(place.month);
    add(cells, deleted);
  }

  const Table& table_;
  const size_t author_ = *table_.find("author_id");
  const size_t project_ = *table_.find("project_id");
  const size_t fingerprint_ = *table_.find("fingerprint");
  const size_t created_at_ = *table_.find("created_at");
  std::vector<Cell> blank_;

  engine::Values<bool> fingerprinted_{*this, "fingerprinted", "Bool"};
  engine::Values<uint16_t> month_{*this, "month", "UInt16"};
};

// `ids` are ascending. The result may hold others too.
Histories read_histories(store::Reader& reader, std::span<const int64_t> ids) {
  Histories histories;
  const store::Table& events = table_named("events").stored();
  const auto read = [&](const Sql& condition) {
    reader.select(sql("SELECT id, version, fingerprinted, month, author_id, project_id, created_at FROM {}",
                      reader.from(events, condition)),
                  [&](int64_t id, Timestamp version, bool fingerprinted, uint16_t month, int64_t author,
                      int64_t project, Timestamp created_at) {
                    History& history = histories[id];
                    history.version = std::max(history.version, version);
                    if (created_at != kEarliest)
                      history.last_stored = std::max(history.last_stored, {version, created_at});
                    history.places.push_back({fingerprinted, month, author, project});
                  });
  };

  // A copy brings whole ranges of ids, and a first copy meets nothing in them, which the index shows at once.
  const Sql range = sql("id BETWEEN {} AND {}", ids.front(), ids.back());
  uint64_t in_range = 0;
  reader.select(sql("SELECT count() FROM (SELECT id FROM {} LIMIT {})", reader.from(events, range), 3 * ids.size()),
                [&](uint64_t count) { in_range = count; });
  if (in_range < 3 * ids.size()) {
    if (in_range > 0) read(range);
    return histories;
  }
  constexpr size_t kIdsPerQuery = 10'000;
  for (size_t done = 0; done < ids.size(); done += kIdsPerQuery) {
    read(sql("id IN {}", ids.subspan(done, std::min(ids.size() - done, kIdsPerQuery))));
  }
  return histories;
}

}  // namespace

std::string encode_events(store::Reader& reader, const Rows& rows, std::span<const uint32_t> chosen, Timestamp version,
                          Timestamp keep_before) {
  std::vector<int64_t> ids;
  ids.reserve(chosen.size());
  for (const uint32_t row : chosen) ids.push_back(rows.key(row).first);
  std::ranges::sort(ids);
  const Histories histories = read_histories(reader, ids);

  const History unknown;
  EventBlock block(rows, reader.tenant().name(), version);
  for (const uint32_t row : chosen) {
    const int64_t id = rows.key(row).first;
    const auto found = histories.find(id);
    const History& history = found == histories.end() ? unknown : found->second;
    if (history.version > version) continue;
    const Timestamp created_at = history.last_stored.second;
    if (rows.deleted(row) && created_at != kEarliest && created_at < keep_before) continue;

    const auto place = rows.deleted(row) ? std::nullopt : std::optional(block.place_of(rows[row]));
    for (const Place& old : history.places) {
      if (old != place) block.add_deletion(id, old);
    }
    if (place) {
      block.add_event(rows[row], *place);
    } else if (history.places.empty()) {
      block.add_deletion(id, {});  // Keeps out an older version that is still on its way.
    }
  }
  return block.rows() == 0 ? "" : block.encode();
}

}  // namespace spanfold::activity
