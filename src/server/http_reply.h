#pragma once

#include "server/dispatcher.h"

namespace spanfold::server {

// An outcome as HTTP gives it: a failure in the route's words, the standing headers, and gzip where it pays.
Reply finish_for_http(Outcome outcome, const Exchange& exchange, const Gate& gate);

}  // namespace spanfold::server
