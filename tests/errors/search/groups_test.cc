#include "errors/search/groups.h"

#include <algorithm>
#include <map>
#include <random>
#include <set>

#include <gtest/gtest.h>

#include "base/text.h"
#include "errors/layout/error_batch.h"
#include "errors/search/events.h"
#include "errors/search/triage.h"
#include "ingest/committer.h"
#include "support/seed.h"
#include "support/test_store.h"

namespace spanfold::errors {
namespace {

using namespace std::chrono_literals;

const Timestamp kStart = align_down(now(), 24h) - 96h;
constexpr Duration kStep = 5h;

struct Event {
  Fingerprint group;
  Timestamp time;
  std::map<std::string, std::string> keys;  // By filter key; also `message`.

  const std::string& operator[](const std::string& key) const { return keys.at(key); }
};

struct Decision {
  State state;
  Timestamp time;
};

bool contains_any_case(std::string_view text, std::string_view part) { return to_lower(text).contains(to_lower(part)); }

// The same answers from loops over the events.
struct Model {
  std::vector<Event> events;
  std::map<Fingerprint, Decision> decisions;
  size_t events_when_decided = 0;

  mutable std::map<Fingerprint, State> states;  // Worked out once the events are complete.

  State state_of(Fingerprint group) const {
    if (!states.contains(group)) states[group] = work_out_state(group);
    return states.at(group);
  }

  State work_out_state(Fingerprint group) const {
    if (!decisions.contains(group)) return State::kOpen;
    const auto [state, time] = decisions.at(group);
    const auto before = std::span(events).first(events_when_decided);
    std::map<std::pair<std::string, std::string>, Timestamp> firsts;  // By service and version.
    for (const Event& event : before) {
      Timestamp& first = firsts.try_emplace({event["service"], event["version"]}, event.time).first->second;
      first = std::min(first, event.time);
    }
    std::set<std::string> known;
    for (const Event& event : before) {
      if (event.group != group || event["version"].empty()) continue;
      for (const auto& [place, first] : firsts) {
        if (place.first == event["service"] && first <= firsts.at({event["service"], event["version"]}))
          known.insert(place.second);
      }
    }
    known.erase("");
    const bool is_back = std::ranges::any_of(events, [&](const Event& event) {
      return event.group == group && event.time > time && !known.contains(event["version"]);
    });
    return state == State::kResolved && is_back ? State::kRegressed : state;
  }

  bool passes(const Event& event, const Terms& terms) const {
    std::map<std::string, bool> listed;
    for (const auto& [key, op, value] : terms) {
      if (key == "q") {
        for (const std::string_view word : split(value, ' ')) {
          if (!contains_any_case(event["type"] + " " + event["message"], word)) return false;
        }
        continue;
      }
      const std::string text(key == "state" ? kStateNames[std::to_underlying(state_of(event.group))] : event[key]);
      if (op == Term::Operator::kEquals) listed[key] |= text == value;
      if (op == Term::Operator::kDiffers && text == value) return false;
      if (op == Term::Operator::kContains && !contains_any_case(text, value)) return false;
    }
    return std::ranges::all_of(listed, [](const auto& entry) { return entry.second; });
  }

  static Breakdown breakdown(const std::vector<Event>& own, const std::string& key) {
    std::map<std::string, uint64_t> counts;
    for (const Event& event : own) ++counts[event[key]];
    counts.erase("");
    Breakdown result{.distinct = counts.size()};
    for (const auto& [value, count] : counts) result.top.push_back({value, count});
    std::ranges::stable_sort(result.top, std::greater(), &ValueCount::count);
    result.top.resize(std::min<size_t>(5, counts.size()));
    return result;
  }

  Group summarize(std::vector<Event> own, Window window) const {
    std::ranges::sort(own, {}, &Event::time);
    const Event& newest = own.back();
    Group group{newest.group,
                newest["type"],
                newest["message"],
                newest["service"],
                own.size(),
                breakdown(own, "user").distinct,
                own.front().time,
                newest.time,
                breakdown(own, "browser"),
                breakdown(own, "url"),
                breakdown(own, "version")};
    for (Timestamp from = align_down(window.from, kStep); from < window.to; from += kStep) {
      group.histogram.push_back(std::ranges::count_if(
          own, [&](const Event& event) { return Window{from, from + kStep}.contains(event.time); }));
    }
    group.first_seen_ever = kLatest;
    for (const Event& event : events) {
      if (event.group != newest.group || event.time > group.first_seen_ever) continue;
      group.first_seen_ever = event.time;
      group.first_version = event["version"];
    }
    group.state = state_of(newest.group);
    return group;
  }

  std::vector<Group> list(Window window, const Terms& terms, Sort sort) const {
    std::map<Fingerprint, std::vector<Event>> matching;
    for (const Event& event : events) {
      if (window.contains(event.time) && passes(event, terms)) matching[event.group].push_back(event);
    }
    std::vector<Group> groups;
    groups.reserve(matching.size());
    for (const auto& [fingerprint, own] : matching) groups.push_back(summarize(own, window));
    std::ranges::stable_sort(groups, std::greater(), [&](const Group& group) -> uint64_t {
      return sort == Sort::kCount ? group.count : sort == Sort::kUsers ? group.users : unix_nanos(group.last_seen);
    });
    return groups;
  }
};

class GroupsTest : public testing::Test {
 protected:
  uint64_t below(uint64_t bound) { return random_() % bound; }
  std::string pick(const std::vector<std::string>& values) { return values[below(values.size())]; }

  // A few groups are big. Every third has few users, so that the orders by users and by events differ.
  Event random_event(Duration age_limit) {
    const uint64_t group = 1 + below(1 + below(1 + below(400)));
    return {{group * 0x9e3779b97f4a7c15},
            kStart + Duration(below(age_limit.count())),
            {{"service", pick({"cart", "pay"})},
             {"env", pick({"", "production"})},
             {"version", pick({group % 4 == 0 ? "" : "1.0", fmt::format("1.{}", below(age_limit / 24h))})},
             {"browser", pick({"", "Firefox", "curl"})},
             {"url", pick({"", fmt::format("/p/{}", below(9)), "/it's\\%"})},
             {"user", pick({"", fmt::format("u{}", below(group % 3 == 0 ? 2 : 500))})},
             {"type", pick({"TypeError", "Timeout"})},
             {"message", fmt::format("{} {}", pick({"Disk full", "disk_gone 100%"}), below(1000))},
             {"attr.tier", pick({"gold", "free"})}}};
  }

  void send(const std::vector<Event>& events) {
    ingest::Delivery delivery;
    auto batch = std::make_unique<ErrorBatch>(tenant_, 720h, delivery.tally);
    for (const Event& event : events) {
      const auto text = [&](const std::string& key) { return Value::of_string(event[key]); };
      const std::string agent = event["browser"].empty() ? "" : event["browser"] + "/8.0";
      const std::string url = event["url"].empty() ? "" : event["url"] + "?q=1";
      const std::vector<Attribute> resource{{"service.name", text("service")},
                                            {"service.version", text("version")},
                                            {"deployment.environment.name", text("env")},
                                            {"tier", Value::of_string("free")}};
      std::vector<Attribute> own{{"user.id", text("user")},
                                 {"url.path", Value::of_string(url)},
                                 {"user_agent.original", Value::of_string(agent)}};
      if (event["attr.tier"] == "gold") own.push_back({"tier", text("attr.tier")});
      batch->add({.time = event.time,
                  .type = event["type"],
                  .message = event["message"],
                  .fingerprint = event.group.hex(),
                  .attributes = own},
                 {.resource = resource});
    }
    delivery.batches.push_back(std::move(batch));
    // One that remembers nothing, as after a restart.
    ingest::Committer(test_store()).commit(std::move(delivery));
  }

  void add_events(size_t count, Duration age_limit) {
    for (size_t i = 0; i < count; ++i) model_.events.push_back(random_event(age_limit));
    send(model_.events);
  }

  void SetUp() override {
    add_events(1000, 48h);
    for (int i = 0; i < 25; ++i) {
      const Fingerprint group = model_.events[below(1000)].group;
      model_.decisions[group] = {
          std::array{State::kResolved, State::kIgnored, State::kResolved, State::kOpen}[below(4)],
          kStart + 48h + 1s * i};
      set_state(
          test_store(), tenant_, group, model_.decisions[group].state,
          [](std::string_view) { return std::map<std::string, Timestamp>(); }, model_.decisions[group].time);
    }
    model_.events_when_decided = model_.events.size();
    add_events(1000, 96h);
  }

  Terms random_terms() {
    Terms terms;
    for (uint64_t i = below(3); i > 0; --i) {
      terms.push_back(*Term::parse(
          pick({"service=cart", "service=pay", "env!=production", "version=1.0", "version!=1.1", "browser=Firefox",
                "url~=S\\%", "user~=U1", "type=Timeout", "state=open", "state=regressed", "state!=ignored",
                "state=resolved", "attr.tier=free", "attr.tier!=free", "q=DISK typeerr", "q=0%", "q=k_"})));
    }
    return terms;
  }

  // Compares the first pages, both ways.
  void expect_list(Window window, const Terms& terms, PageRequest first) {
    const std::vector<Group> expected = model_.list(window, terms, first.sort);
    for (const bool rollups : {true, false}) {
      store::Reader reader(test_store(), tenant_, {.rollups = rollups});
      const Search search = Search::plan(reader, window, parse_filters(terms, error_keys()));
      PageRequest request = first;
      for (size_t seen = 0; seen <= first.limit && (seen == 0 || request.after); seen += first.limit) {
        const GroupPage page = list_groups(reader, search, Buckets(window, kStep), request);
        const size_t end = std::min(seen + first.limit, expected.size());
        ASSERT_EQ(page.total, expected.size());
        ASSERT_TRUE(page.groups == std::vector(expected.begin() + seen, expected.begin() + end)) << rollups << seen;
        ASSERT_EQ(page.next.has_value(), end < expected.size());
        request.after = page.next;
      }
    }
  }

  std::mt19937_64 random_{test_seed()};
  Tenant tenant_ = fresh_tenant();
  Model model_;
};

TEST_F(GroupsTest, ListsAgreeWithTheModel) {
  for (int round = 0; round < 30; ++round) {
    SCOPED_TRACE(round);
    // Some windows begin or end exactly on an event.
    const Timestamp from = round % 2 == 0 ? model_.events[below(1000)].time : kStart - 1h;
    const Timestamp to = round % 5 == 0 ? kStart + 96h : std::max(from + 1h, model_.events[1000 + below(1000)].time);
    expect_list({from, to}, round < 6 ? Terms() : random_terms(), {static_cast<Sort>(round % 3), 1 + below(60)});
  }
  for (const size_t limit : {2, 30, 500}) expect_list({kStart, kStart + 96h}, {}, {Sort::kUsers, limit});
}

TEST_F(GroupsTest, AGroupAndItsEventsAgreeWithTheModel) {
  const Window window{kStart + 1h, kStart + 90h};
  const Terms terms{*Term::parse("service=cart")};
  const Group expected = model_.list(window, terms, Sort::kCount).front();
  store::Reader reader(test_store(), tenant_);
  const Search search = Search::plan(reader, window, parse_filters(terms, error_keys()));
  EXPECT_TRUE(find_group(reader, search, Buckets(window, kStep), expected.fingerprint) == expected);

  Arena arena;
  std::vector<Timestamp> times;
  for (std::optional<EventKey> after; times.size() < expected.count;) {
    const std::vector<StoredEvent> page = list_events(reader, search, expected.fingerprint, 7, arena, after);
    ASSERT_FALSE(page.empty());
    for (const StoredEvent& event : page) times.push_back(event.time);
    after = {page.back().time, page.back().id};
  }
  EXPECT_EQ(times.size(), expected.count);
  EXPECT_EQ(std::ranges::adjacent_find(times, std::less_equal()), times.end());
  EXPECT_EQ(times.back(), expected.first_seen);

  store::Reader stranger(test_store(), fresh_tenant());
  EXPECT_THROW(find_group(stranger, search, Buckets(window, kStep), expected.fingerprint), Error);
}

}  // namespace
}  // namespace spanfold::errors
