#pragma once

#include "cli/command.h"

// Each command, or family of them, has a file in this folder, a line here, and a line in main.cc.
namespace spanfold::cli {

void add_errors_commands(Command& program);
void add_export_command(Command& program);
void add_import_command(Command& program);
void add_open_command(Command& program);
void add_activity_commands(Command& program);
void add_pipeline_commands(Command& program);
void add_team_commands(Command& program);
void add_serve_command(Command& program);
void add_sourcemaps_command(Command& program);
void add_alerts_command(Command& program);
void add_sync_command(Command& program);
void add_tenants_command(Command& program);
void add_token_command(Command& program);
void add_backfill_command(Command& program);
void add_backup_command(Command& program);
void add_erase_command(Command& program);
void add_restore_command(Command& program);
void add_verify_command(Command& program);
void add_trace_commands(Command& program);
void add_cause_commands(Command& program);

}  // namespace spanfold::cli
