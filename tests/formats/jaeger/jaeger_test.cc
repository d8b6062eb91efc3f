#include "base/json.h"
#include "formats/file_reading.h"

namespace spanfold::formats {
namespace {

using Jaeger = FileReading;

const std::string kJaegerTrace = R"({"traceID":"abc","spans":[{
  "traceID":"abc","spanID":"2","flags":3,"operationName":"charge","startTime":1700000000000001,"duration":2,
  "references":[{"refType":"FOLLOWS_FROM","traceID":"def","spanID":"9"},{"refType":"CHILD_OF","traceID":"abc","spanID":"1"}],
  "tags":[{"key":"span.kind","type":"string","value":"client"},{"key":"error","type":"bool","value":true},
    {"key":"otel.status_description","type":"string","value":"declined"},
    {"key":"otel.scope.name","type":"string","value":"pay"},{"key":"big","type":"int64","value":"9007199254740993"},
    {"key":"rate","type":"float64","value":2},{"key":"raw","type":"binary","value":"AP8="}],
  "logs":[{"timestamp":5,"fields":[{"key":"event","type":"string","value":"retry"},{"key":"n","type":"int64","value":1}]}],
  "processID":"p1","warnings":null}],
  "processes":{"p1":{"serviceName":"shop","tags":[{"key":"ip","type":"string","value":"10.0.0.1"}]}}})";

TEST_F(Jaeger, ReadsATraceInAnyWrapper) {
  read(kJaegerTrace);
  read(R"({"data":[)" + kJaegerTrace + R"(],"total":0,"errors":null})");
  read(R"({"data":)" + kJaegerTrace + "}");
  read("[" + kJaegerTrace + "]");
  EXPECT_EQ(out.spans, json::array(4, parse_json(R"({
    "trace":"00000000000000000000000000000abc","id":"0000000000000002","parent":"0000000000000001","name":"charge",
    "kind":"client","start":1700000000000001000,"end":1700000000000003000,"status":"error","message":"declined",
    "state":"","flags":1,
    "attributes":{"error":["b","true"],"big":["i","9007199254740993"],"rate":["d","2"],"raw":["x","AP8="]},
    "events":[[5000,"retry",{"n":["i","1"]}]],"links":[["00000000000000000000000000000def","0000000000000009","",0,{}]],
    "resource":{"service.name":["s","shop"],"ip":["s","10.0.0.1"]},"scope":["pay","",{}]})")));
}

TEST_F(Jaeger, FindsTheParentAsJaegerDoes) {
  read(R"({"traceID":"a","spans":[
    {"references":[{"refType":"FOLLOWS_FROM","traceID":"a","spanID":"1"}]},
    {"references":[{"refType":"FOLLOWS_FROM","traceID":"a","spanID":"1"},{"refType":"CHILD_OF","traceID":"a","spanID":"2"}]},
    {"references":[{"refType":"CHILD_OF","traceID":"b","spanID":"1"}]},
    {"parentSpanID":"3","references":[]}]})");
  EXPECT_THAT(out.column("parent"),
              testing::ElementsAre("0000000000000001", "0000000000000002", "0000000000000000", "0000000000000003"));
}

TEST_F(Jaeger, ReadsASpanThatHoldsItsProcess) {
  read(R"({"traceID":"a","spanID":"1","startTime":5,"duration":18446744073709551000,"process":{"serviceName":"shop"},
           "tags":[{"key":"error","type":"bool","value":"false"}]})");
  EXPECT_EQ(out.only("resource"), R"({"service.name":["s","shop"]})");
  EXPECT_EQ(out.only("status"), "unset");
  EXPECT_EQ(out.only("end"), "0");
}

}  // namespace
}  // namespace spanfold::formats
