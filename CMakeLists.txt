cmake_minimum_required(VERSION 3.25)
project(spanfold VERSION 0.2.0 LANGUAGES CXX)

set(CMAKE_CXX_STANDARD 23)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_CXX_FLAGS_RELEASE "-O2 -DNDEBUG")
set(CMAKE_RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})
add_compile_options(-Wall -Wextra -Wno-missing-field-initializers)
add_link_options(-fuse-ld=mold)
if(CMAKE_CXX_COMPILER_ID STREQUAL "GNU" AND CMAKE_CXX_COMPILER_VERSION VERSION_LESS 13)
  add_compile_options(-Wno-restrict) # GCC 12 raises it on plain std::string concatenation.
endif()

# The engine's library is loaded on first use, so that client commands start at once. The run path finds it.
set(SPANFOLD_ENGINE_DIRECTORY ${PROJECT_SOURCE_DIR}/node_modules/@chdb/lib-linux-x64-gnu)
set(CMAKE_BUILD_RPATH ${SPANFOLD_ENGINE_DIRECTORY})

find_package(PkgConfig REQUIRED)
include(GNUInstallDirs)
include(cmake/folders.cmake)
include(cmake/embed.cmake)

# Every folder of src is a library that names its own dependencies.
file(GLOB folders CONFIGURE_DEPENDS src/*/CMakeLists.txt)
foreach(folder IN LISTS folders)
  cmake_path(GET folder PARENT_PATH folder)
  add_subdirectory(${folder})
endforeach()

add_subdirectory(packaging)

enable_testing()
add_subdirectory(tests)
add_subdirectory(bench)
