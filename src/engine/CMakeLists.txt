pkg_check_modules(remote REQUIRED IMPORTED_TARGET libzstd re2)

spanfold_library(engine PUBLIC spanfold_base PRIVATE PkgConfig::remote ${CMAKE_DL_LIBS})

# The library must find our `write` (write_guard.cc) before the C library's.
target_link_options(spanfold_engine INTERFACE LINKER:--export-dynamic-symbol=write)
