#pragma once

#include <string>
#include <utility>

#include "api/routes.h"
#include "team/audit.h"

namespace spanfold::api {

// Call it once the change is made.
inline void audit(const Services& services, const Request& request, std::string action, std::string target,
                  std::string detail = "") {
  team::add_to_audit(services.store, request.tenant,
                     {now(), request.who, std::move(action), std::move(target), std::move(detail)});
}

}  // namespace spanfold::api
