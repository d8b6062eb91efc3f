#include "activity/files/upload.h"

#include <algorithm>

#include "activity/files/cells.h"
#include "activity/files/csv.h"
#include "base/error.h"
#include "base/json.h"
#include "base/text.h"

namespace spanfold::activity {
namespace {

using Fields = std::span<const std::string_view>;

constexpr std::string_view kSeparators = ",;\t|";

// `Project ID` is project_id.
std::string column_name(std::string_view written) {
  std::string name = to_lower(trim(written));
  std::ranges::replace_if(name, [](char c) { return c == ' ' || c == '-'; }, '_');
  return name;
}

// Turns records into the rows of an Upload.
class RecordReader {
 public:
  RecordReader(const Table& table, BadValues bad_values)
      : table_(table), bad_values_(bad_values), upload_{Rows(table)}, cells_(table.columns.size()) {}

  // Says what the fields of the following records are.
  void name_fields(Fields names, size_t line) {
    constexpr size_t kMostIgnored = 200;
    places_.assign(table_.columns.size() + 1, std::nullopt);
    for (size_t field = 0; field < names.size(); ++field) {
      const std::string name = column_name(names[field]);
      if (const auto column = name == "operation" ? table_.columns.size() : table_.find(name)) {
        if (places_[*column]) fail(Fault::kInvalid, "line {}, column {}: it is given twice", line, name);
        places_[*column] = field;
      } else if (!name.empty() && upload_.ignored_columns.size() < kMostIgnored) {
        upload_.ignored_columns.insert(repair_utf8(name));
      }
    }
  }

  void add(Fields fields, size_t line) {
    const bool deleted = places_.back() && is_deletion(fields[*places_.back()], line);
    for (size_t i = 0; i < cells_.size(); ++i) {
      const Column& column = table_.columns[i];
      cells_[i] = null_cell(column);
      if (deleted && column.need != Need::kKey) continue;
      if (places_[i]) {
        const auto cell = read_cell(column, fields[*places_[i]], upload_.rows);
        if (cell) {
          cells_[i] = *cell;
        } else if (bad_values_ == BadValues::kRefuse || column.need == Need::kKey) {
          fail(Fault::kInvalid, "line {}, column {}: {}", line, column.name, cell.error());
        } else {
          ++upload_.nulled_values;
        }
      } else if (column.need <= Need::kColumn) {
        fail(Fault::kInvalid, "line {}, column {}: it is missing, and every row of {} needs it", line, column.name,
             table_.name);
      }
    }
    upload_.rows.add(cells_, deleted);
  }

  Upload finish() && { return std::move(upload_); }

 private:
  static bool is_deletion(std::string_view operation, size_t line) {
    const std::string name = to_lower(operation);
    if (name == "delete") return true;
    if (name.empty() || name == "insert" || name == "update" || name == "upsert") return false;
    fail(Fault::kInvalid, "line {}, column operation: {} is not insert, update or delete", line, excerpt(operation));
  }

  const Table& table_;
  BadValues bad_values_;
  Upload upload_;
  std::vector<std::optional<size_t>> places_;  // The field of each column, and last that of `operation`.
  std::vector<Cell> cells_;
};

std::string_view without_bom(std::string_view text) {
  constexpr std::string_view kBom = "\xEF\xBB\xBF";
  if (text.substr(0, 4).contains('\0')) fail(Fault::kInvalid, "line 1: the file is not UTF-8 text: save it as UTF-8");
  return text.starts_with(kBom) ? text.substr(kBom.size()) : text;
}

// Blank lines, and what psql puts around a table: `----+----`, `(3 rows)` and `\.`.
bool holds_no_row(Fields fields) {
  const std::string_view first = fields.front();
  if (!first.empty() && is_digit(first.front())) return false;
  if (fields.size() > 1) return std::ranges::all_of(fields, &std::string_view::empty);
  return first.find_first_not_of("-+") == std::string_view::npos || first == "\\." ||
         (first.starts_with('(') && (first.ends_with(" rows)") || first.ends_with(" row)")));
}

// A reader at the first record that `accepts`, with whichever separator brings one soonest.
template <typename Accepts>
std::optional<CsvReader> find_record(std::string_view text, size_t last_line, Accepts accepts) {
  std::optional<CsvReader> best;
  for (const char separator : kSeparators) {
    CsvReader reader(text, separator);
    try {
      while (reader.next() && reader.line() <= (best ? best->line() - 1 : last_line)) {
        if (!accepts(reader.fields())) continue;
        best = std::move(reader);
        break;
      }
    } catch (const Error&) {
      continue;  // Quoted fields only parse with their own separator.
    }
  }
  return best;
}

// Titles may stand above the header, which is the first line that names the key.
CsvReader find_header(const Table& table, std::string_view text) {
  constexpr size_t kLastLine = 20;
  const std::string_view key = table.columns.front().name;
  auto header = find_record(text, kLastLine, [&](Fields fields) {
    return std::ranges::any_of(fields, [&](std::string_view field) { return column_name(field) == key; });
  });
  if (!header) {
    fail(Fault::kInvalid, "line 1: no header names the column {}: add one, or name the columns with columns=a,b", key);
  }
  return std::move(*header);
}

void add_record(RecordReader& records, const CsvReader& csv, Fields names) {
  const Fields fields = csv.fields();
  if (holds_no_row(fields)) return;
  if (fields.size() < names.size()) {
    fail(Fault::kInvalid, "line {}, column {}: the row ends before it, with {} fields for {} columns", csv.line(),
         printable(names[fields.size()]), fields.size(), names.size());
  }
  if (!std::ranges::all_of(fields.subspan(names.size()), &std::string_view::empty)) {
    fail(Fault::kInvalid, "line {}, column {}: {} fields for {} columns; quote a field that holds the separator",
         csv.line(), names.size() + 1, fields.size(), names.size());
  }
  records.add(fields, csv.line());
}

Upload read_records(RecordReader records, CsvReader& csv, Fields names) {
  while (names.size() > 1 && names.back().empty()) names = names.first(names.size() - 1);
  records.name_fields(names, std::max<size_t>(csv.line(), 1));
  while (csv.next()) add_record(records, csv, names);
  return std::move(records).finish();
}

json::object parse_line(std::string_view text, size_t line) {
  try {
    json::value value = parse_json(text);
    if (value.is_object()) return std::move(value.get_object());
  } catch (const Error& error) {
    fail(Fault::kInvalid, "line {}: {}; each line must be one JSON object, in UTF-8", line, error.what());
  }
  fail(Fault::kInvalid, "line {}: each line must be one JSON object", line);
}

}  // namespace

Upload read_csv(const Table& table, std::string_view text, std::string_view columns, BadValues bad_values) {
  text = without_bom(text);
  if (trim(text).empty()) return {Rows(table)};
  if (columns.empty()) {
    CsvReader csv = find_header(table, text);
    const std::vector<std::string> header(csv.fields().begin(), csv.fields().end());
    return read_records({table, bad_values}, csv, std::vector<std::string_view>(header.begin(), header.end()));
  }
  const auto names = split(columns, ',');
  const auto first = find_record(text, 2, [&](Fields fields) { return fields.size() >= names.size(); });
  CsvReader csv(text, first ? first->separator() : ',');
  return read_records({table, bad_values}, csv, names);
}

Upload read_json_lines(const Table& table, std::string_view text) {
  text = without_bom(text);
  RecordReader records(table, BadValues::kRefuse);
  for (size_t line = 1; !text.empty(); ++line) {
    const size_t end = std::min(text.find('\n'), text.size() - 1) + 1;
    const std::string_view written = trim(text.substr(0, end));
    text.remove_prefix(end);
    if (written.empty()) continue;

    const json::object object = parse_line(written, line);
    std::vector<std::string_view> names;
    std::vector<std::string> values;
    for (const auto& [name, value] : object) {
      names.push_back(name);
      values.push_back(value.is_string() ? std::string(value.get_string()) : value.is_null() ? "" : to_text(value));
    }
    records.name_fields(names, line);
    records.add(std::vector<std::string_view>(values.begin(), values.end()), line);
  }
  return std::move(records).finish();
}

}  // namespace spanfold::activity
