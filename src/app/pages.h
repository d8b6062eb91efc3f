#pragma once

#include "base/embedded.h"
#include "net/reply.h"
#include "net/request.h"

namespace spanfold::app {

// What Vite built from `web`.
EmbeddedFiles page_files();

// One of those files, or else index.html, whose script knows the pages' paths.
net::Reply page_reply(const net::Request& request);

}  // namespace spanfold::app
