cmake_minimum_required(VERSION 3.25)
project(Kasatka VERSION 0.7.0 LANGUAGES CXX)

option(KASATKA_SERVER "Build the kasatka binary, and not only the client library" ${PROJECT_IS_TOP_LEVEL})
option(KASATKA_TESTS "Build the unit tests" OFF)
set(KASATKA_SANITIZE "" CACHE STRING "Sanitizers, as -fsanitize takes them")

include(cmake/toolchain.cmake)
include(cmake/dependencies.cmake)
include(cmake/embed.cmake)
include(cmake/layer.cmake)

# From the bottom up. A layer includes only those before it.
set(KASATKA_LAYERS base model proto net fs wal hfile filter region security coordination rpc http client regionserver master gateway thrift rest advisor shell web tools cli)
# The client, and the layers under it.
set(KASATKA_CLIENT_LAYERS base model proto net fs filter security coordination rpc client)
foreach(layer IN LISTS KASATKA_LAYERS)
  if(KASATKA_SERVER OR layer IN_LIST KASATKA_CLIENT_LAYERS)
    add_subdirectory(src/${layer})
  endif()
endforeach()

if(PROJECT_IS_TOP_LEVEL)
  include(cmake/install.cmake)
endif()
if(NOT KASATKA_SERVER)
  return()
endif()

add_subdirectory(bench/echo)
add_subdirectory(bench/simulation)

if(KASATKA_TESTS)
  enable_testing()
  add_subdirectory(examples/client)
  add_subdirectory(tests/e2e)
  add_subdirectory(tests/unit)
  add_subdirectory(tests/client)
  add_subdirectory(tests/hdfs)
  add_subdirectory(tests/simulation)
  add_subdirectory(tests/fuzz)
endif()
