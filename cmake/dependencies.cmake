include(${CMAKE_CURRENT_LIST_DIR}/client_dependencies.cmake)

find_package(Boost 1.81 REQUIRED)
find_package(pegtl REQUIRED)
if(NOT KASATKA_SERVER)
  return()
endif()

find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(nlohmann_json REQUIRED)
find_package(simdjson REQUIRED)

pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate liblz4 libzstd snappy)
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)
pkg_check_modules(thrift REQUIRED IMPORTED_TARGET thrift)
find_program(THRIFT_COMPILER thrift REQUIRED)

# libcsv has no package file.
find_library(CSV_LIBRARY csv REQUIRED)
add_library(csv UNKNOWN IMPORTED)
set_target_properties(csv PROPERTIES IMPORTED_LOCATION ${CSV_LIBRARY})

# mruby has no package file. Its headers need the definitions that Debian builds it with.
find_library(MRUBY_LIBRARY mruby REQUIRED)
add_library(mruby UNKNOWN IMPORTED)
set_target_properties(mruby PROPERTIES
  IMPORTED_LOCATION ${MRUBY_LIBRARY} INTERFACE_COMPILE_DEFINITIONS "MRB_USE_RATIONAL;MRB_USE_COMPLEX")
