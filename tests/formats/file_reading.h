#pragma once

#include "formats/collected.h"
#include "formats/files/trace_file.h"

namespace spanfold::formats {

struct FileReading : testing::Test {
  Collected out;
  // Each error log's occurrence.
  struct : LogSink {
    std::vector<uint32_t> occurrences;
    void add(const LogRecord& record, const Origin&) override { occurrences.push_back(record.occurrence); }
  } logs;
  Tally tally;

  // In pieces of an odd size, so that their seams fall anywhere.
  void read(std::string_view content) {
    struct Trickle final : ByteStream {
      std::string_view rest;
      std::string_view next() override {
        const std::string_view piece = rest.substr(0, 997);
        rest.remove_prefix(piece.size());
        return piece;
      }
    } file;
    file.rest = content;
    read_trace_file(file, {out, logs}, tally);
  }
};

}  // namespace spanfold::formats
