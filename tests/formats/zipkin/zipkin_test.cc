#include "formats/zipkin/zipkin.h"

#include "base/json.h"
#include "formats/file_reading.h"

namespace spanfold::formats {
namespace {

using Zipkin = FileReading;

TEST_F(Zipkin, ReadsEveryFieldFromARequestOrAFile) {
  const std::string spans = R"([{"traceId":"00000000000000ab","parentId":"1","id":"2","kind":"PRODUCER","name":"send",
    "timestamp":1700000000000001,"duration":2,"localEndpoint":{"serviceName":"shop","ipv6":"::1"},
    "remoteEndpoint":{"serviceName":"queue","ipv4":"10.0.0.1","port":9092},"annotations":[{"timestamp":5,"value":"ws"}],
    "tags":{"error":"timed out","otel.scope.name":"kafka","service.version":"1.2","tries":"3"}}])";
  decode_zipkin(spans, out, tally);
  read(spans);
  read("[" + spans + "]");
  EXPECT_EQ(out.spans, json::array(3, parse_json(R"({
    "trace":"000000000000000000000000000000ab","id":"0000000000000002","parent":"0000000000000001","name":"send",
    "kind":"producer","start":1700000000000001000,"end":1700000000000003000,"status":"error","message":"timed out",
    "state":"","flags":0,"events":[[5000,"ws",{}]],"links":[],"scope":["kafka","",{}],
    "attributes":{"network.local.address":["s","::1"],"peer.service":["s","queue"],"network.peer.address":["s","10.0.0.1"],
      "network.peer.port":["i","9092"],"error":["s","timed out"],"service.version":["s","1.2"],"tries":["s","3"]},
    "resource":{"service.name":["s","shop"],"service.version":["s","1.2"]}})")));
}

TEST_F(Zipkin, ARecordTakesWhatItLacksFromOthersEvenOnLaterLines) {
  read(R"([{"traceId":"a","id":"2","name":"half","shared":true,"duration":1}]
          [{"traceId":"a","id":"5","parentId":"4","name":"grandchild"},{"traceId":"a","id":"4","parentId":"3","name":"child"}]
          [{"traceId":"a","id":"3","parentId":"2","name":"annotated","annotations":[{"timestamp":9},{"timestamp":7}]}]
          [{"traceId":"a","id":"6","parentId":"6","name":"cycle"},{"traceId":"b","id":"1","name":"alone"}]
          [{"traceId":"a","id":"2","parentId":"1","name":"client","timestamp":5,"duration":6}])");
  std::vector<std::string> spans;
  for (const json::value& span : out.spans) {
    spans.push_back(fmt::format("{} {} {} {}", span.at("name").as_string().c_str(), span.at("start").as_int64(),
                                span.at("end").as_int64(), span.at("parent").as_string().back()));
  }
  EXPECT_THAT(spans,
              testing::UnorderedElementsAre("client 5000 11000 1", "half 5000 6000 1", "annotated 7000 9000 2",
                                            "child 7000 0 3", "grandchild 7000 0 4", "cycle 5000 0 6", "alone 0 0 0"));
}

TEST_F(Zipkin, AnEmptyErrorTagIsAnError) {
  read(R"([{"traceId":"a","id":"1","timestamp":1,"tags":{"error":""}}])");
  EXPECT_EQ(out.only("status"), "error");
}

TEST_F(Zipkin, RefusesOtherShapesByName) {
  EXPECT_THAT([&] { decode_zipkin("{}", out, tally); }, Fails(Fault::kInvalid, "array"));
  EXPECT_THAT([&] { read(R"([{"traceId":"a","binaryAnnotations":[]}])"); }, Fails(Fault::kInvalid, "version 1"));
}

}  // namespace
}  // namespace spanfold::formats
