#pragma once

#include "net/dispatcher.h"

namespace spanfold::net {

// An outcome as HTTP gives it: a failure in the route's format, the standing headers, and gzip where it pays.
Reply finish_for_http(Outcome outcome, const Exchange& exchange, const Origins& origins);

}  // namespace spanfold::net
