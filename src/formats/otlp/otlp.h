#pragma once

#include <string>
#include <string_view>

#include "base/counters.h"
#include "model/span.h"

// OpenTelemetry's protocol: what a server reads and answers.
namespace spanfold::formats {

enum class Encoding { kProtobuf, kJson };

// From a `Content-Type` header, whose parameters are ignored. Throws kUnsupported.
Encoding otlp_encoding_of(std::string_view content_type);
std::string_view content_type_of(Encoding encoding);

// Reads an ExportTraceServiceRequest. A span that is malformed, nested over 64 deep or has a list of over 100,000 items
// is counted and left out; whether its ids and times make sense is for the sink to judge. Throws kInvalid when the
// request as a whole can't be read.
void decode_otlp_traces(std::string_view request, Encoding encoding, SpanSink& sink, Tally& tally);

// The Export*ServiceResponse, with a partial success that gives the count and the reasons of any rejections.
std::string otlp_traces_reply(const Tally& tally, Encoding encoding);
std::string otlp_logs_reply(const Tally& tally, Encoding encoding);
// The google.rpc.Status in the body of a failure.
std::string otlp_status(int grpc_code, std::string_view message, Encoding encoding);

}  // namespace spanfold::formats
