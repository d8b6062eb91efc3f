#include "cli/files/importer.h"

#include <cerrno>

#include <fcntl.h>
#include <fmt/format.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/error.h"
#include "base/file.h"
#include "base/text.h"
#include "cli/files/uploader.h"
#include "cli/output/progress.h"
#include "cli/output/table.h"
#include "formats/files/file_cursor.h"
#include "formats/files/trace_file.h"
#include "traces/export/parquet_reader.h"

namespace spanfold::cli {
namespace {

namespace fs = std::filesystem;

std::string counted(uint64_t count, std::string_view noun) {
  return fmt::format("{} {}{}", format_count(count), noun, count == 1 ? "" : "s");
}

class InputFile final : public formats::ByteStream {
 public:
  InputFile(const File& file, std::function<void(uint64_t)> on_progress)
      : file_(file), on_progress_(std::move(on_progress)) {}

  std::string_view next() override {
    const ssize_t length = TEMP_FAILURE_RETRY(read(file_.descriptor(), buffer_.data(), buffer_.size()));
    file_.check(length >= 0, "read");
    on_progress_(done_ += length);
    return {buffer_.data(), static_cast<size_t>(length)};
  }

 private:
  const File& file_;
  std::function<void(uint64_t)> on_progress_;
  uint64_t done_ = 0;
  std::vector<char> buffer_ = std::vector<char>(256 * kKiB);
};

// Shows how many of a known number of spans have gone by.
class MeteredSink final : public SpanSink {
 public:
  MeteredSink(SpanSink& sink, std::string_view label, uint64_t total) : sink_(sink), progress_(label, total) {}

  void set_origin(const Origin& origin) override { sink_.set_origin(origin); }
  void add(const Span& span) override {
    sink_.add(span);
    progress_.update(++done_);
  }

 private:
  SpanSink& sink_;
  Progress progress_;
  uint64_t done_ = 0;
};

void read_parquet_file(const File& file, std::string_view label, engine::Engine& engine, Uploader& uploader,
                       Tally& tally) {
  auto reader = traces::ParquetReader::of_file(engine, file);
  MeteredSink sink(uploader, label, reader.rows());
  reader.read(sink, tally);
}

void read_any_file(const fs::path& path, const ParquetEngine& engine, Uploader& uploader, Tally& tally) {
  const File file = path == "-" ? File::standard_input() : File(path, O_RDONLY);
  struct stat status{};
  file.check(fstat(file.descriptor(), &status) == 0, "read");
  const bool is_regular = S_ISREG(status.st_mode);
  const std::string label = path.filename();
  Progress progress(label, is_regular ? status.st_size : 0);
  InputFile input(file, [&](uint64_t done) { progress.update(done, counted(uploader.spans_read(), "span")); });
  formats::FileCursor cursor(input);
  if (is_regular && formats::is_parquet(cursor.peek(4)))
    return read_parquet_file(file, label, engine(), uploader, tally);
  formats::RestOfFile content(cursor);
  formats::read_trace_file(content, {uploader, uploader}, tally);
}

uint64_t rejected_in(const Tally& tally) { return tally.total("spans_rejected") + tally.total("logs_rejected"); }

// A file without any record is no failure: the export of a quiet hour is one.
void read_useful_file(const fs::path& path, const ParquetEngine& engine, Uploader& uploader, Tally& tally) {
  const auto counts = [&] {
    return std::tuple(uploader.spans_read() + uploader.logs_read(), rejected_in(tally), tally.total("records_skipped"));
  };
  const auto [read_before, rejected_before, skipped_before] = counts();
  read_any_file(path, engine, uploader, tally);
  const auto [read, rejected, skipped] = counts();
  if (read > read_before) return;
  if (rejected > rejected_before) fail(Fault::kInvalid, "nothing was imported: all of it was rejected");
  if (skipped > skipped_before)
    fail(Fault::kInvalid, "nothing was imported: it has no spans, and no logs that are errors or name a trace");
}

}  // namespace

ImportOutcome import_files(const std::vector<std::string>& paths, client::Client& client, const ParquetEngine& engine) {
  ImportOutcome outcome;
  Uploader uploader(client);
  const auto attempt = [&](const std::string& name, const std::function<void()>& work) {
    const uint64_t before = uploader.spans_read();
    try {
      work();
    } catch (const std::runtime_error& error) {
      const uint64_t read = uploader.spans_read() - before;
      const std::string kept =
          read == 0 || uploader.refused() ? "" : fmt::format(" ({} read before it)", counted(read, "span"));
      fmt::print(stderr, "spanfold: {}\n", outcome.failures.emplace_back(printable(name + error.what() + kept)));
    }
  };
  for (const std::string& path : paths) {
    if (uploader.refused()) break;
    attempt(path + ": ", [&] { read_useful_file(path, engine, uploader, outcome.summary.tally); });
  }
  if (!uploader.refused()) {
    attempt("", [&] {
      uploader.flush();
      if (uploader.stored().window || rejected_in(uploader.stored().tally) == 0) return;
      fail(Fault::kInvalid, "nothing was imported: the server rejected all of it");
    });
  }
  outcome.summary += uploader.stored();
  return outcome;
}

void print_summary(const formats::ImportSummary& summary) {
  const Tally& tally = summary.tally;
  fmt::print("{} imported, {} already stored, {} rejected\n", counted(tally[Counter::kSpanAccepted], "span"),
             format_count(tally[Counter::kSpanRepeated]), format_count(tally.total("spans_rejected")));
  const auto print_if_any = [](std::string_view noun, uint64_t accepted, uint64_t repeated) {
    if (accepted + repeated > 0)
      fmt::print("{} imported, {} already stored\n", counted(accepted, noun), format_count(repeated));
  };
  print_if_any("error event", tally[Counter::kErrorAccepted], tally[Counter::kErrorRepeated]);
  print_if_any("log", tally[Counter::kLogAccepted], tally[Counter::kLogRepeated]);
  for (const std::string& problem : summary.problems()) fmt::print("  {}\n", problem);
}

std::string window_link(const client::Client& client, Window window) {
  constexpr Duration kSecond = std::chrono::seconds(1);
  const auto to_the_second = [&](Timestamp time) { return format_time(time).substr(0, 19) + "Z"; };
  return client.link("/", {{"from", to_the_second(window.from)}, {"to", to_the_second(window.to + kSecond)}});
}

}  // namespace spanfold::cli
