#include "engine/embedded/chdb.h"

#include <cstdlib>

#include <dlfcn.h>

#include "base/error.h"

namespace spanfold::engine {
namespace {

Chdb load_chdb() {
  setenv("TZ", "UTC", /*overwrite=*/1);  // The engine takes its time zone from the process, once.
  void* handle = dlopen("libchdb.so", RTLD_NOW | RTLD_LOCAL);
  if (handle == nullptr) fail(Fault::kInternal, "can't load the engine ({}); scripts/build installs it", dlerror());

  Chdb chdb{};
  const auto find = [handle]<typename Function>(Function*& function, const char* name) {
    function = reinterpret_cast<Function*>(dlsym(handle, name));
    if (function == nullptr) fail(Fault::kInternal, "libchdb.so has no {}: it is not the pinned version", name);
  };
  find(chdb.version, "chdb_version");
  find(chdb.set_signal_handlers_enabled, "chdb_set_signal_handlers_enabled");
  find(chdb.connect, "chdb_connect");
  find(chdb.close_conn, "chdb_close_conn");
  find(chdb.query_with_params_n, "chdb_query_with_params_n");
  find(chdb.stream_query_with_params_n, "chdb_stream_query_with_params_n");
  find(chdb.stream_fetch_result, "chdb_stream_fetch_result");
  find(chdb.stream_cancel_query, "chdb_stream_cancel_query");
  find(chdb.stream_insert, "chdb_stream_insert");
  find(chdb.stream_append, "chdb_stream_append");
  find(chdb.stream_done, "chdb_stream_done");
  find(chdb.stream_insert_error, "chdb_stream_insert_error");
  find(chdb.destroy_insert_stream, "chdb_destroy_insert_stream");
  find(chdb.result_error, "chdb_result_error");
  find(chdb.result_buffer, "chdb_result_buffer");
  find(chdb.result_length, "chdb_result_length");
  find(chdb.result_storage_rows_read, "chdb_result_storage_rows_read");
  find(chdb.destroy_query_result, "chdb_destroy_query_result");

  chdb.set_signal_handlers_enabled(0);
  return chdb;
}

}  // namespace

const Chdb& Chdb::library() {
  static const Chdb chdb = load_chdb();
  return chdb;
}

}  // namespace spanfold::engine
