#include "formats/yaml.h"

#include <sstream>

#include <fmt/ranges.h>
#include <yaml-cpp/eventhandler.h>

#include "base/size.h"
#include "base/text.h"

namespace spanfold::formats::yaml {
namespace {

constexpr size_t kMostFileBytes = kMiB;
constexpr size_t kMostListItems = 1000;
constexpr size_t kMostTextBytes = 4 * kKiB;
constexpr size_t kMostMerges = 100;  // Into one mapping. Aliases can multiply, or refer to themselves.
constexpr size_t kMostKeys = 1000;

// Refuses whatever follows the first document. YAML::LoadAll would find empty ones for ever at a stray comma.
class OneDocument final : public YAML::EventHandler {
  using Mark = YAML::Mark;
  using Anchor = YAML::anchor_t;

  void OnDocumentStart(const Mark& mark) override {
    if (++documents_ > 1 && mark.pos == start_) throw YAML::ParserException(mark, "this comma is outside [ ] and { }");
    start_ = mark.pos;
  }
  void OnScalar(const Mark& mark, const std::string&, Anchor, const std::string&) override { check(mark); }
  void OnSequenceStart(const Mark& mark, const std::string&, Anchor, YAML::EmitterStyle::value) override {
    check(mark);
  }
  void OnMapStart(const Mark& mark, const std::string&, Anchor, YAML::EmitterStyle::value) override { check(mark); }
  void OnDocumentEnd() override {}
  void OnNull(const Mark&, Anchor) override {}
  void OnAlias(const Mark&, Anchor) override {}
  void OnSequenceEnd() override {}
  void OnMapEnd() override {}

  void check(const Mark& mark) const {
    if (documents_ > 1) throw Refusal(mark.line + 1, "this is a second document: remove the `---` above it");
  }

  int documents_ = 0;
  int start_ = 0;
};

}  // namespace

YAML::Node load(std::string_view text) {
  if (text.size() > kMostFileBytes) fail(Fault::kTooLarge, "the YAML is larger than {}", format_size(kMostFileBytes));
  // The library reads UTF-16 itself, where a mark announces it.
  const bool is_utf16 = text.starts_with("\xFF\xFE") || text.starts_with("\xFE\xFF");
  for (int number = 1; const std::string_view line : split(is_utf16 ? "" : text, '\n')) {
    if (!is_utf8(line)) fail(Fault::kInvalid, "line {}: this is not UTF-8: save the file as UTF-8", number);
    ++number;
  }
  try {
    // To YAML a lone carriage return ends a line. To the library it doesn't, so a comment would hide all the rest.
    std::string lines(text);
    if (!lines.contains('\n')) std::ranges::replace(lines, '\r', '\n');
    std::istringstream stream(lines);
    OneDocument check;
    for (YAML::Parser parser(stream); parser.HandleNextDocument(check);) continue;
    return YAML::Load(lines);
  } catch (const YAML::Exception& error) {
    fail(Fault::kInvalid, "line {}, column {}: this is not YAML: {}", error.mark.line + 1, error.mark.column + 1,
         printable(error.msg));
  }
}

std::string text_of(const YAML::Node& node, std::string_view name) {
  if (!node.IsScalar()) refuse(node, "{} must be a single value", name);
  if (node.Scalar().size() > kMostTextBytes) refuse(node, "{} is longer than {} bytes", name, kMostTextBytes);
  return repair_utf8(node.Scalar());
}

const YAML::Node* Mapping::find(std::string_view key) const {
  const auto entry = std::ranges::find(entries_, key, &Entry::key);
  return entry == entries_.end() || entry->value.IsNull() ? nullptr : &entry->value;
}

const YAML::Node& Mapping::get(std::string_view key) const {
  if (const YAML::Node* value = find(key)) return *value;
  refuse(node_, "{} has no {}", name_, key);
}

std::string Mapping::text(std::string_view key, std::string_view fallback) const {
  return find(key) != nullptr ? text_of(get(key), key) : std::string(fallback);
}

std::string Mapping::choice(std::string_view key, std::initializer_list<std::string_view> choices,
                            std::string_view fallback) const {
  if (find(key) == nullptr && !fallback.empty()) return std::string(fallback);
  std::string value = text_of(get(key), key);
  if (std::ranges::count(choices, value) == 0) {
    refuse(get(key), "{} is {}, but must be one of {}", key, excerpt(value), fmt::join(choices, ", "));
  }
  return value;
}

std::vector<std::string> Mapping::list(std::string_view key) const {
  if (find(key) == nullptr) return {};
  const YAML::Node& items = get(key);
  if (!items.IsSequence()) return {text_of(items, key)};
  if (items.size() > kMostListItems) refuse(items, "{} has more than {} items", key, kMostListItems);
  std::vector<std::string> texts;
  for (const YAML::Node& item : items) {
    std::string text = text_of(item, fmt::format("each item of {}", key));
    if (std::ranges::count(texts, text) == 0) texts.push_back(std::move(text));
  }
  return texts;
}

// The mapping's own keys win over merged ones, and an earlier merge over a later.
void Mapping::merge(const YAML::Node& source) {
  if (!source.IsMap()) refuse(source, "{} must be a mapping of keys to values", name_);
  if (++merges_ > kMostMerges) refuse(node_, "{} merges more than {} mappings", name_, kMostMerges);
  if (entries_.size() + source.size() > kMostKeys) refuse(node_, "{} has more than {} keys", name_, kMostKeys);
  std::vector<YAML::Node> merged;
  for (const auto& pair : source) {
    Entry entry{text_of(pair.first, "a key"), pair.second, line_of(pair.first)};
    if (entry.key == "<<" && entry.value.IsSequence()) {
      for (const YAML::Node& item : entry.value) merged.push_back(item);
    } else if (entry.key == "<<") {
      merged.push_back(entry.value);
    } else if (std::ranges::count(entries_, entry.key, &Entry::key) == 0) {
      entries_.push_back(std::move(entry));
    } else if (merges_ == 1) {
      repeats_.push_back(std::move(entry));
    }
  }
  for (const YAML::Node& other : merged) merge(other);
}

}  // namespace spanfold::formats::yaml
