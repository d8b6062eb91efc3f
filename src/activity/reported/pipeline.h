#pragma once

#include <optional>
#include <string>
#include <vector>

#include "activity/reported/recorder.h"

// What a pipeline reports. Each function commits, and gives the id of what it has stored.
namespace spanfold::activity {

struct ReportedChange {
  std::string id;
  Timestamp merged_at;
};

struct ReportedDeployment {
  std::string project;
  std::string environment;
  std::string sha;
  std::string ref;
  std::string version;
  int16_t status = kSuccess;
  std::optional<Timestamp> finished_at;  // Without it: now, or that of its like in the last ten minutes.
  std::vector<ReportedChange> changes;
  std::vector<std::string> services;
};

struct ReportedIncident {
  std::string project;
  std::string id;
  std::optional<Timestamp> created_at;  // Without it: as before, or else now.
  std::optional<Timestamp> closed_at;
};

int64_t record(Recorder& recorder, const ReportedDeployment& deployment);
int64_t record(Recorder& recorder, const ReportedIncident& incident);

// Of the environment's latest successful deployment.
std::optional<std::string> last_sha(store::Reader& reader, std::string_view project, std::string_view environment);

}  // namespace spanfold::activity
