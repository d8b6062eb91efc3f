#include "formats/otlp/otlp.h"

#include <protozero/pbf_writer.hpp>

#include "formats/collected.h"
#include "formats/otlp/writer.h"

namespace spanfold::formats {
namespace {

using namespace std::string_literals;
using testing::ElementsAre;

struct Otlp : testing::Test {
  Collected out;
  Tally tally;

  void read(const std::string& request, Encoding encoding = Encoding::kJson) {
    decode_otlp_traces(request, encoding, out, tally);
  }
  void read_spans(const std::string& spans) {
    read(R"({"resourceSpans":[{"scopeSpans":[{"spans":[)" + spans + "]}]}]}");
  }
  std::string value_of(const std::string& any_value) {
    out.spans.clear();
    read_spans(R"({"attributes":[{"key":"k","value":)" + any_value + "}]}");
    return to_text(out.spans.at(0).at("attributes").at("k"));
  }
};

std::string field(uint32_t number, const std::string& content) {
  std::string bytes;
  protozero::pbf_writer(bytes).add_bytes(number, content);
  return bytes;
}

std::string request_of(const std::string& spans) { return field(1, field(2, spans)); }

constexpr std::string_view kEverything = R"({"resourceSpans":[{"scopeSpans":[{"spans":[{
  "traceId":"0123456789abcdef0123456789abcdef","spanId":"00000000000000a1","parentSpanId":"00000000000000a0",
  "traceState":"a=1","flags":257,"name":"pay \"<script>\" 100%_\\ \u0000 🙂","kind":3,
  "startTimeUnixNano":"1700000000000000001","endTimeUnixNano":1700000000000000003,
  "attributes":[{"key":"","value":{"stringValue":""}},{"key":"none","value":{}},
    {"key":"big","value":{"intValue":"9007199254740993"}},{"key":"nan","value":{"doubleValue":"NaN"}},
    {"key":"whole","value":{"doubleValue":2}},{"key":"no","value":{"boolValue":false}},
    {"key":"raw","value":{"bytesValue":"AP8="}},{"key":"empty","value":{"arrayValue":{}}},
    {"key":"map","value":{"kvlistValue":{"values":[{"key":"list","value":{"arrayValue":{"values":[
      {"doubleValue":0.30000000000000004},{"doubleValue":1},{"intValue":1},{},{"kvlistValue":{}}]}}}]}}}],
  "events":[{"timeUnixNano":"5","name":"retry","attributes":[{"key":"n","value":{"intValue":2}}]},{}],
  "links":[{"traceId":"b","spanId":"c","traceState":"b=2","flags":1,"attributes":[{"key":"why","value":{}}]}],
  "status":{"code":2,"message":"declined"}}],
  "scope":{"name":"lib","version":"1","attributes":[{"key":"s","value":{"boolValue":true}}]}}],
  "resource":{"attributes":[{"key":"service.name","value":{"stringValue":"shop"}}]}},
  {"scopeSpans":[{"spans":[{"traceId":"1","spanId":"2"},{"traceId":"1","spanId":"3"}]}]}]})";

TEST_F(Otlp, ReadsEveryFieldInAnyOrder) {
  read(std::string(kEverything));
  EXPECT_EQ(out.spans.at(0), parse_json(R"({
    "trace":"0123456789abcdef0123456789abcdef","id":"00000000000000a1","parent":"00000000000000a0",
    "name":"pay \"<script>\" 100%_\\ \u0000 🙂","kind":"client","start":1700000000000000001,"end":1700000000000000003,
    "status":"error","message":"declined","state":"a=1","flags":257,
    "attributes":{"":["s",""],"none":["n",""],"big":["i","9007199254740993"],"nan":["d","NaN"],"whole":["d","2"],
      "no":["b","false"],"raw":["x","AP8="],"empty":["a","[]"],
      "map":["m","{\"list\":[0.30000000000000004,1.0,1,null,{}]}"]},
    "events":[[5,"retry",{"n":["i","2"]}],[0,"",{}]],
    "links":[["0000000000000000000000000000000b","000000000000000c","b=2",1,{"why":["n",""]}]],
    "resource":{"service.name":["s","shop"]},"scope":["lib","1",{"s":["b","true"]}]})"));
  EXPECT_THAT(out.column("resource"), ElementsAre(testing::_, "{}", "{}"));
  EXPECT_THAT(out.column("kind"), ElementsAre("client", "internal", "internal"));
}

TEST_F(Otlp, BothWritersLoseNothing) {
  Collected expected;
  OtlpProtobufWriter protobuf;
  OtlpJsonWriter text;
  for (SpanSink* sink : std::initializer_list<SpanSink*>{&expected, &protobuf, &text}) {
    decode_otlp_traces(kEverything, Encoding::kJson, *sink, tally);
  }
  read(protobuf.take(), Encoding::kProtobuf);
  EXPECT_EQ(std::exchange(out.spans, {}), expected.spans);
  read(text.take());
  EXPECT_EQ(out.spans, expected.spans);
  EXPECT_EQ(protobuf.take(), "");
  EXPECT_EQ(text.take(), R"({"resourceSpans":[]})");
}

TEST_F(Otlp, TakesIdsInEverySpelling) {
  read_spans(R"({"traceId":"00000000000000000000000000ABCDEF"},{"traceId":"abcdef"},{"traceId":"0000000000abcdef"},
                {"traceId":"AAAAAAAAAAAAAAAAAKvN7w=="},{"trace_id":"AAAAAACrze8"})");
  EXPECT_THAT(out.column("trace"),
              testing::AllOf(testing::SizeIs(5), testing::Each("00000000000000000000000000abcdef")));
}

TEST_F(Otlp, AnAbsentEmptyZeroOrMalformedParentMakesARoot) {
  read_spans(
      R"({},{"parentSpanId":""},{"parentSpanId":null},{"parentSpanId":"0000000000000000"},{"parentSpanId":"?"})");
  EXPECT_THAT(out.column("parent"), testing::AllOf(testing::SizeIs(5), testing::Each("0000000000000000")));
  EXPECT_EQ(tally[Counter::kRepairedParent], 1);
}

TEST_F(Otlp, TakesSnakeCaseEnumNamesAndOtherWrappers) {
  read(R"({"batches":[{"instrumentation_library_spans":[{"instrumentation_library":{"name":"old"},"spans":[
    {"kind":"SPAN_KIND_CONSUMER","start_time_unix_nano":1.5e18,"status":{"code":"STATUS_CODE_OK"},"new":[1],
     "attributes":[{"key":"a_b","value":{"int_value":"1"}}]}]}]}]})");
  EXPECT_EQ(out.only("kind"), "consumer");
  EXPECT_EQ(out.only("status"), "ok");
  EXPECT_EQ(out.only("start"), "1500000000000000000");
  EXPECT_EQ(out.only("scope"), R"(["old","",{}])");
  EXPECT_EQ(out.only("attributes"), R"({"a_b":["i","1"]})");
  read(
      "\xEF\xBB\xBF"
      R"({"trace":{"resourceSpans":[{"scopeSpans":[{"spans":[{}]}]}]}})");
  EXPECT_EQ(out.spans.size(), 2);
}

TEST_F(Otlp, TakesWholeNumbersWithAPoint) {
  read_spans(R"({"kind":2.0,"status":{"code":2.0},"flags":1.0,"startTimeUnixNano":5e3})");
  EXPECT_THAT((std::array{out.only("kind"), out.only("status"), out.only("flags"), out.only("start")}),
              ElementsAre("server", "error", "1", "5000"));
}

TEST_F(Otlp, ABadSpanCostsOnlyItself) {
  read_spans(R"({"traceId":"not hex"},{"spanId":"112233445566778899"},{"name":7},3,{"attributes":{}},
                {"name":"good","links":[{"traceId":"?"}]})");
  EXPECT_EQ(out.only("name"), "good");
  EXPECT_EQ(tally[Counter::kRepairedLink], 1);
  EXPECT_EQ(otlp_traces_reply(tally, Encoding::kJson),
            R"({"partialSuccess":{"rejectedSpans":"5","errorMessage":")"
            "1 rejected: the trace id is empty, all zeros or malformed; "
            "1 rejected: the span id is empty, all zeros or malformed; 3 rejected: a field has the wrong type\"}}");
}

TEST_F(Otlp, KeepsEveryDigitAndEveryType) {
  EXPECT_EQ(value_of(R"({"intValue":9007199254740993})"), R"(["i","9007199254740993"])");
  EXPECT_EQ(value_of(R"({"intValue":"-9223372036854775808"})"), R"(["i","-9223372036854775808"])");
  EXPECT_EQ(value_of(R"({"intValue":9223372036854775807})"), R"(["i","9223372036854775807"])");
  EXPECT_EQ(value_of(R"({"intValue":100000000000000000000})"), R"(["d","1e+20"])");
  EXPECT_EQ(value_of(R"({"stringValue":"007"})"), R"(["s","007"])");
  EXPECT_EQ(value_of(R"({"doubleValue":"-Infinity"})"), R"(["d","-Infinity"])");
  EXPECT_EQ(value_of(R"({"doubleValue":NaN})"), R"(["d","NaN"])");
  EXPECT_EQ(value_of(R"({"doubleValue":null})"), R"(["n",""])");
}

TEST_F(Otlp, RepairsTextAndLeavesTheRestOfIt) {
  read_spans(R"({"name":"a\ud83d b\ude42 \ud83d\ude42 \\ud83d NaN )"
             "\xff\"}");
  EXPECT_EQ(out.only("name"), "a\uFFFD b\uFFFD 🙂 \\ud83d NaN \uFFFD");
  read(request_of(field(2, field(5, "a long name\xc3\0"s))), Encoding::kProtobuf);
  EXPECT_EQ(out.column("name").at(1), "a long name\uFFFD\0"s);
  EXPECT_EQ(tally[Counter::kRepairedText], 4);
}

TEST_F(Otlp, TheLastOfARepeatedKeyWinsInShortAndLongLists) {
  for (const int count : {3, 300}) {
    std::string list;
    for (int i = 0; i < count; ++i) list += fmt::format(R"({{"key":"k{}","value":{{"intValue":{}}}}},)", i % 2, i);
    read_spans(R"({"attributes":[)" + list + R"({"key":"z"}]})");
  }
  EXPECT_THAT(out.column("attributes"), ElementsAre(R"({"k0":["i","2"],"k1":["i","1"],"z":["n",""]})",
                                                    R"({"k0":["i","298"],"k1":["i","299"],"z":["n",""]})"));
  EXPECT_EQ(tally[Counter::kRepairedKey], 299);
}

TEST_F(Otlp, RejectsASpanWithAValueNestedOver64Deep) {
  std::string text = "{}";
  std::string bytes;
  const auto nest = [&] {
    text = R"({"arrayValue":{"values":[)" + text + "]}}";
    bytes = field(5, field(1, bytes));
  };
  const auto read_bytes = [&] { read(request_of(field(2, field(9, field(2, bytes)))), Encoding::kProtobuf); };
  for (int depth = 0; depth < 64; ++depth) nest();
  value_of(text);
  read_bytes();
  EXPECT_EQ(out.spans.size(), 2);
  nest();
  read(R"({"resourceSpans":[{"scopeSpans":[{"spans":[{"attributes":[{"value":)" + text + "}]}]}]}]}");
  read_bytes();
  EXPECT_EQ(out.spans.size(), 2);
  EXPECT_EQ(tally[Counter::kSpanPastLimit], 2);
  EXPECT_THAT([&] { read(std::string(100'000, '[') + std::string(100'000, ']')); }, Fails(Fault::kInvalid, "object"));
}

TEST_F(Otlp, AnEndlessListCostsOnlyTheSpansThatHaveIt) {
  const auto endless = [](uint32_t number) {
    std::string items;
    for (int i = 0; i <= 100'000; ++i) items += field(number, "");
    return items;
  };
  const std::string good = field(2, field(5, "good"));
  for (const uint32_t list : {9, 11, 13}) read(request_of(field(2, endless(list)) + good), Encoding::kProtobuf);
  read(field(1, field(1, endless(1)) + field(2, good + good)) + request_of(good), Encoding::kProtobuf);
  EXPECT_EQ(out.spans.size(), 4);
  EXPECT_EQ(tally[Counter::kSpanPastLimit], 5);
}

TEST_F(Otlp, ProtobufSkipsUnknownFieldsAndDamagedSpans) {
  const std::string good = field(1, "\x01\x02") + field(99, "new") + field(5, "good");
  read(request_of(field(2, "\x2a\x7f") + field(2, field(1, std::string(17, 'x'))) + field(2, good)),
       Encoding::kProtobuf);
  EXPECT_EQ(out.only("trace"), "00000000000000000000000000000102");
  EXPECT_EQ(tally[Counter::kSpanMalformed], 1);
  EXPECT_EQ(tally[Counter::kSpanBadTraceId], 1);
  EXPECT_TRUE(otlp_traces_reply(tally, Encoding::kProtobuf).substr(2).starts_with("\x08\x02\x12"));
}

TEST_F(Otlp, AnEmptyRequestIsFineAndAWrongOneIsNot) {
  read("");
  read("{}");
  read("", Encoding::kProtobuf);
  EXPECT_EQ(otlp_traces_reply(tally, Encoding::kJson), "{}");
  EXPECT_EQ(otlp_traces_reply(tally, Encoding::kProtobuf), "");
  EXPECT_THAT([&] { read(R"({"resourceSpans":[)"); }, Fails(Fault::kInvalid, "not valid JSON"));
  EXPECT_THAT([&] { read(R"({"resourceSpans":{}})"); }, Fails(Fault::kInvalid, "`resourceSpans` must be an array"));
  EXPECT_THAT([&] { read("\x0a\x7f", Encoding::kProtobuf); }, Fails(Fault::kInvalid, "cut off"));
}

TEST_F(Otlp, NamesEncodingsAndFailures) {
  EXPECT_EQ(otlp_encoding_of("Application/JSON; charset=utf-8"), Encoding::kJson);
  EXPECT_THAT([] { otlp_encoding_of("text/plain"); }, Fails(Fault::kUnsupported, "'text/plain'"));
  EXPECT_EQ(otlp_status(3, "no", Encoding::kJson), R"({"code":3,"message":"no"})");
  EXPECT_EQ(otlp_status(3, "no", Encoding::kProtobuf), "\x08\x03\x12\x02no");
}

}  // namespace
}  // namespace spanfold::formats
