#pragma once

#include <optional>
#include <tuple>
#include <vector>

#include "base/time.h"
#include "engine/params.h"

namespace spanfold::activity {

// One page of a list that runs from the newest item back.
template <typename Item>
class Page {
 public:
  using Key = std::tuple<Timestamp, int64_t>;  // An item's time and id.

  Page(Window window, size_t limit, const std::optional<Key>& after)
      : window_(window), limit_(limit), last_(after.value_or(Key(Timestamp::max(), 0))) {}

  Window window() const { return window_; }
  // No item that is still to come is later.
  Timestamp latest() const { return std::min(window_.to, std::get<0>(last_)); }

  // For `WHERE (time, id) < ({last_time}, {last_id}) LIMIT {limit}`, which asks for one more than fits.
  engine::Params bind(engine::Params params) const {
    return params.set("last_time", std::get<0>(last_)).set("last_id", std::get<1>(last_)).set("limit", limit_ + 1);
  }

  void add(Item item) {
    more_ = items_.size() == limit_;
    if (more_) return;
    last_ = {item.time, item.id};
    items_.push_back(std::move(item));
  }

  std::vector<Item>& items() { return items_; }
  // What the next page comes after, if there is one.
  std::optional<Key> next() const { return more_ ? std::optional(last_) : std::nullopt; }

 private:
  Window window_;
  size_t limit_;
  Key last_;
  std::vector<Item> items_;
  bool more_ = false;
};

}  // namespace spanfold::activity
