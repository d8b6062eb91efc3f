#pragma once

#include "base/embedded.h"
#include "server/reply.h"
#include "server/request.h"

namespace spanfold::server {

// What Vite built from `web`.
EmbeddedFiles page_files();

// One of those files, or else index.html, whose script knows the pages' paths.
Reply page_reply(const Request& request);

}  // namespace spanfold::server
