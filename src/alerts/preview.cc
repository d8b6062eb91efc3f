#include "alerts/preview.h"

#include <algorithm>
#include <set>

#include "alerts/measures.h"
#include "errors/search/history.h"

namespace spanfold::alerts {
namespace {

void preview_limit(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets, Preview& result) {
  std::map<int64_t, Values> steps = Gauge(reader, rule, window).in_steps(window, buckets.step());
  std::set<std::string> seen;
  if (rule.by.empty()) seen.emplace();
  std::map<std::string, Preview::Firing> running;
  const auto end_run = [&](Preview::Firing run) {
    run.window.from += rule.lasting;
    if (!run.window.empty()) result.firings.push_back(std::move(run));
  };
  const auto worse = [&](double one, double other) {
    return rule.is_below ? std::min(one, other) : std::max(one, other);
  };
  for (size_t i = 0; i < buckets.size(); ++i) {
    const Window bucket{buckets.start(i), buckets.start(i) + buckets.step()};
    Values& values = steps[bucket.from.time_since_epoch() / buckets.step()];
    if (rule.counts() && (rule.is_below || rule.by.empty())) {
      for (const auto& [group, value] : values) seen.insert(group);
      for (const std::string& group : seen) values.try_emplace(group, 0);
    }
    for (const auto& [group, value] : values) {
      result.values[i] = worse(value, result.values[i].value_or(value));
      if (!rule.is_breached_by(value)) continue;
      Preview::Firing& run = running.try_emplace(group, Preview::Firing{group, bucket, value}).first->second;
      run = {group, {run.window.from, bucket.to}, worse(run.worst, value)};
    }
    std::erase_if(running,
                  [&](const auto& run) { return run.second.window.to < bucket.to && (end_run(run.second), true); });
  }
  for (const auto& [group, run] : running) end_run(run);
}

// Past resolutions aren't kept, so of regressions it finds only those that last.
void preview_group_rule(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets,
                        Preview& result) {
  const query::Predicate regressed{query::All{{rule.filter, query::equals("state", "regressed")}}};
  const auto search = errors::Search::plan(reader, window, rule.on == Subject::kRegression ? regressed : rule.filter);
  const Sql is_news = rule.on == Subject::kRegression
                          ? sql("true")
                          : sql("grouped IN (SELECT grouped FROM ({}) WHERE first_seen >= {})",
                                first_sightings(reader, search.view()), window.from);
  std::ranges::fill(result.values, 0);
  reader.select(sql("SELECT {} AS grouped, min(time), count() FROM {} GROUP BY grouped HAVING {} LIMIT {}",
                    search.view().group(), search.from(reader), is_news, Gauge::kMostValues),
                [&](errors::Fingerprint group, Timestamp first, uint64_t count) {
                  std::optional<double>& value =
                      result.values.at(buckets.index_of(first.time_since_epoch() / buckets.step()));
                  value = value.value_or(0) + 1;
                  result.firings.push_back({group.hex(), {first, window.to}, static_cast<double>(count)});
                });
}

}  // namespace

Preview preview(store::Reader& reader, const Rule& rule, Window window, const Buckets& buckets) {
  Preview result{std::vector<std::optional<double>>(buckets.size())};
  (rule.has_limit() ? preview_limit : preview_group_rule)(reader, rule, window, buckets, result);
  std::ranges::sort(result.firings, {}, [](const Preview::Firing& firing) { return firing.window.from; });
  return result;
}

}  // namespace spanfold::alerts
