#include "cli/commands/commands.h"

int main(int argc, char** argv) {
  using namespace spanfold::cli;
  Command program("Spanfold: explore traces, errors and engineering activity",
                  "spanfold serve --demo\nspanfold traces service=checkout error=true");
  add_serve_command(program);
  add_trace_commands(program);
  add_cause_commands(program);
  add_errors_commands(program);
  add_sourcemaps_command(program);
  add_alerts_command(program);
  add_open_command(program);
  add_import_command(program);
  add_export_command(program);
  add_activity_commands(program);
  add_pipeline_commands(program);
  add_sync_command(program);
  add_token_command(program);
  add_team_commands(program);
  add_tenants_command(program);
  add_verify_command(program);
  add_backfill_command(program);
  add_erase_command(program);
  add_backup_command(program);
  add_restore_command(program);
  return program.run(argc, argv);
}
