#pragma once

#include <array>
#include <string_view>
#include <vector>

#include "base/arena.h"
#include "demo/fleet.h"
#include "demo/random.h"
#include "demo/step.h"
#include "demo/visit.h"
#include "model/span.h"

namespace spanfold::demo {

// Plays journeys, and holds their spans by pod.
class Recording {
 public:
  // `span_names` is as in ShopOptions.
  Recording(Random& random, size_t span_names) : random_(random), span_names_(span_names) {}

  void play(const Step& journey, Timestamp start);
  // Hands over what is held, a pod at a time, and returns the number of spans.
  size_t flush(SpanSink& sink);

 private:
  struct Trace {
    TraceId id;
    bool staging;
    Visit visit;
  };

  struct Outcome {
    Timestamp end;
    std::string_view failure;  // The exception's message; empty on success.
  };

  Outcome play_step(const Trace& trace, const Step& step, const Pod* caller, SpanId parent, Timestamp start);
  Outcome play_children(const Trace& trace, const Step& step, const Pod& pod, const Span& span);
  std::string_view span_name(const Step& step, const Pod& pod, bool root);
  Attributes attributes(const Trace& trace, const Step& step, bool failed);
  void record_exception(Span& span, const Step& step, const Pod& pod, std::string_view type, std::string_view message);

  Random& random_;
  size_t span_names_;
  Arena arena_;
  std::array<std::vector<Span>, kPods> spans_;
  std::vector<Attribute> scratch_;
};

}  // namespace spanfold::demo
