#include "sync/postgres.h"

#include <array>

#include <libpq-fe.h>

#include "base/error.h"
#include "base/text.h"

namespace spanfold::sync {
namespace {

using Result = std::unique_ptr<PGresult, void (*)(PGresult*)>;

// Whatever a role or a server has as its defaults, rows are read in one form, and whole or not at all.
constexpr const char* kBegin = R"(
    BEGIN ISOLATION LEVEL READ COMMITTED;
    SET LOCAL TimeZone = 'UTC';
    SET LOCAL DateStyle = 'ISO';
    SET LOCAL bytea_output = 'hex';
    SET LOCAL row_security = off;
    SET LOCAL jit = off;
    SET LOCAL idle_in_transaction_session_timeout = '5min';
    SELECT set_config(name, '0', true) FROM pg_settings
    WHERE name IN ('statement_timeout', 'lock_timeout', 'transaction_timeout'))";

std::string_view first_line(std::string_view text) { return trim(text.substr(0, text.find('\n'))); }

Fault fault_of_state(std::string_view state) {
  if (state == "55P03" || state == "40P01") return Fault::kOverloaded;
  if (state == "42501") return Fault::kForbidden;
  // No answer at all, or trouble with the connection, a transaction, resources or an operator.
  for (const std::string_view kind : {"08", "25P03", "40", "53", "57"}) {
    if (state.empty() || state.starts_with(kind)) return Fault::kUnavailable;
  }
  return Fault::kInvalid;
}

Result checked(PGconn* connection, PGresult* raw) {
  Result result(raw, PQclear);
  const ExecStatusType status = PQresultStatus(raw);
  if (status == PGRES_COMMAND_OK || status == PGRES_TUPLES_OK || status == PGRES_COPY_OUT) return result;
  const char* state = PQresultErrorField(raw, PG_DIAG_SQLSTATE);
  const char* message = PQresultErrorField(raw, PG_DIAG_MESSAGE_PRIMARY);
  fail(fault_of_state(state ? state : ""), "PostgreSQL: {}",
       message ? message : first_line(PQerrorMessage(connection)));
}

}  // namespace

Postgres::Postgres(const std::string& dsn) : connection_(nullptr, PQfinish) {
  // What the DSN says wins over the settings before it.
  constexpr std::array<const char*, 6> kKeys{"connect_timeout", "keepalives_idle", "fallback_application_name",
                                             "dbname",          "client_encoding", nullptr};
  const std::array<const char*, 6> values{"10", "30", "spanfold sync", dsn.c_str(), "UTF8", nullptr};
  const auto connect = [&] {
    connection_.reset(PQconnectdbParams(kKeys.data(), values.data(), /*expand_dbname=*/1));
    return PQstatus(connection_.get()) == CONNECTION_OK;
  };
  if (!connect()) {
    const PGPing server = PQpingParams(kKeys.data(), values.data(), /*expand_dbname=*/1);
    // libpq's own message would repeat the DSN, with its password.
    if (server == PQPING_NO_ATTEMPT) {
      fail(Fault::kInvalid, "--postgres can't be read: give a DSN such as postgresql://USER@HOST:5432/DATABASE");
    }
    // The server may have come up between the two calls.
    if (server != PQPING_OK || !connect()) {
      fail(server == PQPING_OK ? Fault::kUnauthorized : Fault::kUnavailable, "PostgreSQL: {}",
           first_line(PQerrorMessage(connection_.get())));
    }
  }
  PQsetNoticeProcessor(connection_.get(), [](void*, const char*) {}, nullptr);
}

std::vector<Postgres::Row> Postgres::run(const std::string& sql, const std::vector<std::string>& values) {
  PGconn* connection = connection_.get();
  std::vector<const char*> texts;
  texts.reserve(values.size());
  for (const std::string& value : values) texts.push_back(value.c_str());
  const Result result =
      checked(connection, values.empty() ? PQexec(connection, sql.c_str())
                                         : PQexecParams(connection, sql.c_str(), static_cast<int>(texts.size()),
                                                        nullptr, texts.data(), nullptr, nullptr, /*resultFormat=*/0));
  std::vector<Row> rows(PQntuples(result.get()));
  for (int row = 0; row < std::ssize(rows); ++row) {
    for (int column = 0; column < PQnfields(result.get()); ++column) {
      rows[row].emplace_back(PQgetvalue(result.get(), row, column));
    }
  }
  return rows;
}

std::string Postgres::value(const std::string& sql, const std::vector<std::string>& values) {
  const std::vector<Row> rows = run(sql, values);
  return rows.empty() ? "" : rows.front().front();
}

bool Postgres::holds(const std::string& condition, const std::vector<std::string>& values) {
  return value("SELECT " + condition, values) == "t";
}

void Postgres::copy_out(const std::string& sql, const std::function<void(std::string_view)>& consume) {
  PGconn* connection = connection_.get();
  checked(connection, PQexec(connection, sql.c_str()));
  char* row = nullptr;
  for (int size = 0; (size = PQgetCopyData(connection, &row, /*async=*/0)) > 0;) {
    const std::unique_ptr<char, void (*)(void*)> owned(row, PQfreemem);
    consume({row, static_cast<size_t>(size)});
  }
  checked(connection, PQgetResult(connection));
}

void Postgres::transaction(const std::function<void()>& work) {
  try {
    run(kBegin);
    work();
    run("COMMIT");
  } catch (...) {
    PQclear(PQexec(connection_.get(), "ROLLBACK"));
    throw;
  }
}

}  // namespace spanfold::sync
