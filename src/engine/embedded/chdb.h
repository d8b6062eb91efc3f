#pragma once

#include <cstddef>
#include <cstdint>

namespace spanfold::engine {

// The part of chDB's C interface that Spanfold calls. The library ships without a header.
struct Chdb {
  struct Connection;
  struct Result;
  struct InsertStream;
  using Query = Result*(Connection*, const char* sql, size_t sql_size, const char* format, size_t format_size,
                        const char* const* names, const size_t* name_sizes, const char* const* values,
                        const size_t* value_sizes, size_t count);

  // Loads the library on the first call. It stays loaded.
  static const Chdb& library();

  const char* (*version)();
  void (*set_signal_handlers_enabled)(int);
  Connection** (*connect)(int argc, char** argv);
  void (*close_conn)(Connection**);

  Query* query_with_params_n;
  Query* stream_query_with_params_n;
  Result* (*stream_fetch_result)(Connection*, Result* stream);
  void (*stream_cancel_query)(Connection*, Result* stream);

  InsertStream* (*stream_insert)(Connection*, const char* sql, const char* format);
  int (*stream_append)(InsertStream*, const void* data, size_t size);
  Result* (*stream_done)(InsertStream*);
  const char* (*stream_insert_error)(InsertStream*);
  void (*destroy_insert_stream)(InsertStream*);

  const char* (*result_error)(Result*);
  char* (*result_buffer)(Result*);
  size_t (*result_length)(Result*);
  uint64_t (*result_storage_rows_read)(Result*);
  void (*destroy_query_result)(Result*);
};

}  // namespace spanfold::engine
