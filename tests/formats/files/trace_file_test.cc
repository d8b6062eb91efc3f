#include "base/json.h"
#include "formats/file_reading.h"
#include "formats/otlp/writer.h"

namespace spanfold::formats {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;
using TraceFiles = FileReading;

const std::string kShop = R"("resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]})";

std::string document_of(const std::string& spans) {
  return R"({"resourceSpans":[{)" + kShop + R"(,"scopeSpans":[{"scope":{},"spans":[)" + spans + "]}]}]}";
}

std::string protobuf_of(const std::string& name) {
  OtlpProtobufWriter writer;
  writer.add({.name = name});
  return writer.take();
}

TEST_F(TraceFiles, ReadsLinesOfMixedSignalsAsWindowsSavesThem) {
  const std::string log_line = R"({"resourceLogs":[{"scopeLogs":[{"logRecords":[{"severityNumber":17}]}]}]})";
  read("\xEF\xBB\xBF\r\n" + document_of(R"({"name":"a"})") + "\r\n\r\n" + log_line + "\r\n{}\r\n" +
       R"({"resourceMetrics":[{"scopeMetrics":[{"metrics":[{},{}]}]}]})" + document_of(R"({"name":"b"})"));
  EXPECT_THAT(out.column("name"), ElementsAre("a", "b"));
  EXPECT_THAT(logs.occurrences, ElementsAre(0));
  EXPECT_EQ(tally[Counter::kSkippedMetric], 2);
}

TEST_F(TraceFiles, ALargeDocumentKeepsItsResourceWhereverThatStands) {
  std::string spans = "{}";
  for (int i = 1; i < 300; ++i)
    spans += fmt::format(R"(,{{"spanId":"{}","name":"]}}\",{}\\"}})", i, std::string(9999, ' '));
  read(document_of(spans));
  const json::array in_parts = std::exchange(out.spans, {});
  read(R"({"resourceSpans":[{"scopeSpans":[{"spans":[)" + spans + "]}]," + kShop + "}]}");
  EXPECT_TRUE(in_parts == out.spans);
  EXPECT_THAT(out.column("resource"), testing::AllOf(testing::SizeIs(300), testing::Each(testing::HasSubstr("shop"))));
}

TEST_F(TraceFiles, ADocumentCutAnywhereGivesItsWholeSpans) {
  const std::string whole = document_of(R"({"name":"a"},{"name":"b"})");
  for (size_t length = 1; length < whole.size(); ++length) {
    out.spans.clear();
    const std::string cut = whole.substr(0, length);
    EXPECT_THAT([&] { read(cut); },
                Fails(Fault::kInvalid, fmt::format("line 1, byte {}: the file is cut off", length)));
    EXPECT_EQ(out.spans.size(), cut.contains(R"("a"})") + cut.contains(R"("b"})")) << cut;
  }
}

TEST_F(TraceFiles, NamesTheLineOfDamageAndReadsUpToIt) {
  EXPECT_THAT([&] { read(document_of("{\"name\":\"a\"},\n{\"name\":\"b\"},\n{\"name\":oops},\n{}")); },
              Fails(Fault::kInvalid, "line 3"));
  EXPECT_THAT(out.column("name"), ElementsAre("a", "b"));
}

TEST_F(TraceFiles, SaysWhatAFileOfAnotherKindHolds) {
  EXPECT_THAT([&] { read("id,name\n1,a\n"); }, Fails(Fault::kInvalid, "it starts with 'id,name"));
  EXPECT_THAT([&] { read("\n{\"name\": \"a\"}"); }, Fails(Fault::kInvalid, "line 2, byte 1: not OTLP"));
  EXPECT_THAT([&] { read("\xff\xfe{\0"s); }, Fails(Fault::kInvalid, "UTF-16"));
  EXPECT_THAT([&] { read(""); }, Fails(Fault::kInvalid, "empty"));
  EXPECT_THAT([&] { read(std::string(1000, '[')); }, Fails(Fault::kInvalid, "nested"));
}

TEST_F(TraceFiles, NumbersTheEqualLogsOfARequestThatIsReadInParts) {
  constexpr uint32_t kCount = 60'000;
  std::string request = R"({"resourceLogs":[{"resource":{},"scopeLogs":[{"scope":{},"logRecords":[{})";
  for (uint32_t i = 0; i < kCount; ++i) request += R"(,{"severityNumber":17,"timeUnixNano":5})";
  request += "]}]}]}\n";
  read(request + request);
  ASSERT_EQ(logs.occurrences.size(), 2 * kCount);
  for (uint32_t i = 0; i < 2 * kCount; ++i) ASSERT_EQ(logs.occurrences[i], i % kCount);
}

TEST_F(TraceFiles, InEveryFormatASpanPastTheLimitsCostsNoOther) {
  const std::string deep = std::string(2000, '[') + std::string(2000, ']');
  read(R"([{"traceId":"1","id":"1","timestamp":1,"tags":{"a":)" + deep +
       R"(}},{"traceId":"1","id":"2","timestamp":1}])");
  read(R"({"traceID":"1","processes":{"p":{"tags":[{"key":"a","value":)" + deep + R"(}]},"q":{}},
           "spans":[{"spanID":"3","processID":"p"},{"spanID":"4","processID":"q"}]})");
  EXPECT_THAT(out.column("id"), ElementsAre("0000000000000002", "0000000000000004"));
  EXPECT_EQ(tally[Counter::kSpanPastLimit], 2);
}

TEST_F(TraceFiles, TellsTheSignalsOfProtobufApart) {
  const std::string log = "\x0a\x06\x12\x04\x12\x02\x10\x11";
  const std::string metric = "\x0a\x09\x12\x07\x12\x05\x0a\x01m\x2a\0"s;
  read(protobuf_of("a") + log + metric + protobuf_of("b"));
  EXPECT_THAT(out.column("name"), ElementsAre("a", "b"));
  EXPECT_THAT(logs.occurrences, ElementsAre(0));
  EXPECT_EQ(tally[Counter::kSkippedMetric], 1);
}

TEST_F(TraceFiles, ReadsProtobufInFramesAndUpToACut) {
  const std::string request = protobuf_of("a");
  const std::string frame = "\0\0\0"s + static_cast<char>(request.size()) + request;
  read(frame + frame);
  EXPECT_THAT([&] { read(frame + frame.substr(0, 9)); }, Fails(Fault::kInvalid, "cut off"));
  EXPECT_THAT([&] { read(request + request.substr(0, 9)); },
              Fails(Fault::kInvalid, fmt::format("byte {}: the file is cut off", request.size())));
  EXPECT_EQ(out.spans.size(), 4);
}

}  // namespace
}  // namespace spanfold::formats
