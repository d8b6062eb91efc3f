#include "formats/files/json_file.h"

#include <algorithm>
#include <set>

#include <fmt/format.h>

#include "base/error.h"
#include "base/json.h"
#include "base/text.h"
#include "formats/json_repair.h"
#include "formats/otlp/json.h"

namespace spanfold::formats {
namespace {

constexpr size_t kUsualPart = 1 * kMiB;
constexpr size_t kLongestFrame = 256 * kKiB;  // It is parsed again with every part.
constexpr size_t kDeepestFrame = 16;

// The members that hold a file's bulk. Each can be read in parts once the member that its items depend on has gone by.
struct Bulk {
  std::string_view key;
  std::string_view needs;
};
constexpr auto kBulk = std::to_array<Bulk>({
    {"data"},
    {"trace"},
    {"result"},
    {"batches"},
    {"resourceSpans"},
    {"resourceLogs"},
    {"resourceMetrics"},
    {"scopeSpans", "resource"},
    {"scopeLogs", "resource"},
    {"scopeMetrics", "resource"},
    {"instrumentationLibrarySpans", "resource"},
    {"instrumentationLibraryLogs", "resource"},
    {"instrumentationLibraryMetrics", "resource"},
    {"spans", "instrumentationLibrary"},
    {"logRecords", "instrumentationLibrary"},
    {"metrics", "instrumentationLibrary"},
    {"spans", "scope"},
    {"logRecords", "scope"},
    {"metrics", "scope"},
    {"spans", "processes"},
});

// The text around a part that makes it a whole document.
struct Frame {
  std::string before;
  std::string after;

  Frame inside(std::string_view opening, char closing) const {
    return {before + std::string(opening), closing + after};
  }
};

// The length of the value that `text` starts with or, `with_siblings`, of as many items of its array as `text` holds
// whole. 0 when not even one is. Only quotes and brackets are looked at: the rest is the parser's to judge.
size_t whole_length(std::string_view text, bool with_siblings) {
  size_t length = 0;
  size_t depth = 0;
  for (size_t i = 0; i < text.size(); ++i) {
    const char c = text[i];
    if (c == '"') {
      for (++i; i < text.size() && text[i] != '"';) i += text[i] == '\\' ? 2 : 1;
      if (depth == 0 && i < text.size()) length = i + 1;
    } else if (c == '{' || c == '[') {
      ++depth;
    } else if (c == '}' || c == ']') {
      if (depth == 0) return i;
      if (--depth == 0) length = i + 1;
    } else if (c == ',' && depth == 0) {
      length = i;
    }
    if (length > 0 && !with_siblings) break;
  }
  return length;
}

class JsonFile {
 public:
  JsonFile(FileCursor& cursor, Tally& tally, const std::function<void(Element)>& visit)
      : cursor_(cursor), tally_(tally), visit_(visit) {}

  void read(const std::function<void()>& end_document) {
    while (!next_mark().empty()) {
      if (!take(kByteOrderMark)) read_value({});
      end_document();
    }
    cursor_.check_stream();
  }

  std::string place() const { return fmt::format("line {}, byte {}", line_, offset_); }

 private:
  void read_value(const Frame& frame) {
    const std::string mark(next_mark());
    if (mark != "{" && mark != "[") refuse("an object or an array");
    const std::string_view ahead = cursor_.peek(kUsualPart);
    const size_t length = whole_length(ahead, false);
    if (length > 0 && try_part(frame, ahead.substr(0, length))) return;
    if (frame.after.size() > kDeepestFrame) fail(Fault::kInvalid, "the lists are nested over {} deep", kDeepestFrame);
    mark == "[" ? read_array(frame.inside("[", ']')) : read_object(frame);
  }

  void read_array(const Frame& frame) {
    take("[");
    if (take("]")) return;
    size_t reach = kUsualPart;  // Closes in on any damage.
    do {
      next_mark();
      size_t length = whole_length(cursor_.peek(reach), true);
      while (length > 0 && !try_part(frame, cursor_.peek(length))) {
        reach = length / 2;
        length = whole_length(cursor_.peek(reach), true);
      }
      if (length == 0) read_value(frame);
    } while (take(","));
    if (!take("]")) refuse("`,` or `]`");
  }

  void read_object(const Frame& frame) {
    const auto start = std::pair(line_, offset_);
    take("{");
    std::string members = "{";
    std::set<std::string, std::less<>> seen;
    bool in_parts = false;
    do {
      if (next_mark() != "\"") refuse("a key in double quotes");
      const std::string key = take_whole();
      if (!take(":")) refuse("`:`");
      otlp_json::KeyBuffer buffer;
      const std::string_view name = otlp_json::camel_case(std::string_view(key).substr(1, key.size() - 2), buffer);
      const bool is_bulk = std::ranges::any_of(kBulk, [&](const Bulk& bulk) {
        return bulk.key == name && (bulk.needs.empty() || seen.contains(bulk.needs));
      });
      const std::string_view mark = next_mark();
      if (is_bulk && (mark == "[" || mark == "{") && members.size() < kLongestFrame) {
        read_value(frame.inside(members + key + ":", '}'));
        in_parts = true;
      } else {
        members += key + ":" + take_whole() + ",";
        if (members.size() > kLargestPart) refuse_size();
        if (std::ranges::count(kBulk, name, &Bulk::needs) > 0) seen.emplace(name);
      }
    } while (take(","));
    if (!take("}")) refuse("`,` or `}`");
    std::tie(line_, offset_) = start;
    members.back() = '}';
    if (!in_parts) visit_(parser_.parse(frame.before + members + frame.after, tally_));
  }

  // Hands over and skips the `text` at the cursor, unless it isn't valid.
  bool try_part(const Frame& frame, std::string_view text) {
    Tally repairs;
    const auto document = parser_.try_parse(frame.before + std::string(text) + frame.after, repairs);
    if (!document) return false;
    tally_ += repairs;
    visit_(*document);
    cursor_.advance(text.size());
    return true;
  }

  std::string take_whole() {
    for (size_t reach = kKiB; reach <= kLargestPart; reach *= 4) {
      const std::string_view ahead = cursor_.peek(reach);
      if (const size_t length = whole_length(ahead, false); length > 0) {
        cursor_.advance(length);
        return std::string(ahead.substr(0, length));
      }
      if (ahead.size() < reach) {
        if (ahead.find_first_of(",]}") != 0) cursor_.advance(ahead.size());
        refuse("a value");
      }
    }
    refuse_size();
  }

  // Skips white space, and gives the byte after it. Failures are reported there.
  std::string_view next_mark() {
    while (cursor_.peek(1).find_first_of(" \t\r\n") == 0) cursor_.advance(1);
    line_ = cursor_.line();
    offset_ = cursor_.offset();
    return cursor_.peek(1);
  }

  bool take(std::string_view mark) {
    next_mark();
    if (cursor_.peek(mark.size()) != mark) return false;
    cursor_.advance(mark.size());
    return true;
  }

  [[noreturn]] void refuse(std::string_view expected) {
    if (!next_mark().empty()) {
      fail(Fault::kInvalid, "not valid JSON: expected {}, found {}", expected, excerpt(cursor_.peek(20)));
    }
    cursor_.check_stream();
    fail(Fault::kInvalid, "the file is cut off in the middle of its JSON");
  }

  [[noreturn]] static void refuse_size() {
    fail(Fault::kTooLarge, "over {} of JSON precede the `resource`, `scope` or `processes` that they need",
         format_size(kLargestPart));
  }

  FileCursor& cursor_;
  Tally& tally_;
  const std::function<void(Element)>& visit_;
  JsonParser parser_;
  uint64_t line_ = 1;
  uint64_t offset_ = 0;
};

}  // namespace

void for_each_json_document(FileCursor& cursor, Tally& tally, const std::function<void(Element)>& visit,
                            const std::function<void()>& end_document) {
  JsonFile file(cursor, tally, visit);
  try {
    file.read(end_document);
  } catch (const Error& error) {
    fail(error.fault(), "{}: {}", file.place(), error.what());
  }
}

}  // namespace spanfold::formats
