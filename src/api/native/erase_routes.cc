#include <algorithm>
#include <array>

#include "api/audit.h"
#include "api/routes.h"
#include "base/json.h"
#include "base/log.h"
#include "base/text.h"
#include "erasure/erasure.h"
#include "query/term.h"
#include "store/upkeep/erase.h"

namespace spanfold::api {
namespace {

constexpr std::array<std::string_view, 4> kSelectors{"user", "attr", "activity_user", "all"};
constexpr std::chrono::seconds kRemovalTimeout(20);

struct Order {
  std::string selector;
  std::string value;
  bool dry_run = false;
};

Order read_order(const Request& request) {
  const json::value body = parse_json(request.body);
  if (!body.is_object()) fail(Fault::kInvalid, R"(send an object, such as {{"user": "u7", "dry_run": true}})");
  Order order;
  int selectors = 0;
  for (const auto& [key, value] : body.get_object()) {
    if (key == "dry_run") {
      if (!value.is_bool()) fail(Fault::kInvalid, "`dry_run` must be true or false");
      order.dry_run = value.get_bool();
      continue;
    }
    if (std::ranges::find(kSelectors, std::string_view(key)) == kSelectors.end()) {
      fail(Fault::kInvalid, "unknown field {}: use user, attr, activity_user, all and dry_run", excerpt(key));
    }
    const bool names_something = value.is_int64() || (value.is_string() && !value.get_string().empty());
    if (key == "all" ? value != true : !names_something) {
      fail(Fault::kInvalid, "`{}` must be {}", std::string(key), key == "all" ? "true" : "a text that is not empty");
    }
    ++selectors;
    order.selector = key;
    order.value = value.is_string() ? std::string(value.get_string()) : to_text(value);
  }
  if (selectors != 1) fail(Fault::kInvalid, "give one of user, attr, activity_user and all");
  return order;
}

erasure::Erasure erasure_for(const Order& order) {
  if (order.selector == "user") return {erasure::User{order.value}, order.dry_run};
  if (order.selector == "all") return {erasure::WholeTenant{}, order.dry_run};
  if (order.selector == "attr") {
    const std::optional<Term> term = Term::parse(order.value);
    if (!term || term->op != Term::Operator::kEquals || term->value.empty()) {
      fail(Fault::kInvalid, "attr is {}: give KEY=VALUE, such as session.id=42", excerpt(order.value));
    }
    return {erasure::AttributeValue{term->key, term->value}, order.dry_run};
  }
  const std::optional<int64_t> id = parse_number<int64_t>(trim(order.value));
  if (!id)
    fail(Fault::kInvalid, "activity_user is {}: give the number from GitLab's users table", excerpt(order.value));
  return {erasure::Author{*id}, order.dry_run};
}

Reply erase_data(const Services& services, Request& request) {
  request.parameters.finish();
  const Order order = read_order(request);
  const auto counts = erasure::erase(services.store, request.tenant, erasure_for(order), request.cancel);
  json::object reply{{"dry_run", order.dry_run}, {"rows", json::object(counts.begin(), counts.end())}};
  if (order.dry_run) return json_reply(reply);

  // Without the value, which may name a person.
  audit(services, request, "erase", order.selector);
  log::info("erased by {} in tenant {}: {}", order.selector, request.tenant.name(), to_text(reply["rows"]));
  reply["off_disk"] = store::await_removal(services.store, kRemovalTimeout, request.cancel);
  return json_reply(reply);
}

}  // namespace

void add_erase_routes(Routes& routes, const Services& services) {
  routes.push_back({"POST", "/api/v1/erase", TokenScope::kAdmin, std::bind_front(erase_data, services)});
}

}  // namespace spanfold::api
