find_package(Threads REQUIRED)
find_package(absl REQUIRED)
find_package(Boost 1.81 REQUIRED)
find_package(BZip2 REQUIRED)
find_package(CLI11 REQUIRED)
find_package(fmt REQUIRED)
find_package(OpenSSL REQUIRED)
find_package(pegtl REQUIRED)
find_package(Protobuf REQUIRED)
find_package(pugixml REQUIRED)
find_package(spdlog REQUIRED)

find_package(PkgConfig REQUIRED)
pkg_check_modules(codecs REQUIRED IMPORTED_TARGET libdeflate liblz4 libzstd snappy)
pkg_check_modules(isal REQUIRED IMPORTED_TARGET libisal)
pkg_check_modules(jemalloc REQUIRED IMPORTED_TARGET jemalloc)
pkg_check_modules(pcre2 REQUIRED IMPORTED_TARGET libpcre2-8)
pkg_check_modules(libedit REQUIRED IMPORTED_TARGET libedit)

# ZooKeeper's client has no package file.
find_library(ZOOKEEPER_LIBRARY zookeeper_mt REQUIRED)
add_library(zookeeper UNKNOWN IMPORTED)
set_target_properties(zookeeper PROPERTIES IMPORTED_LOCATION ${ZOOKEEPER_LIBRARY})

# mruby has no package file. Its headers need the definitions that Debian builds it with.
find_library(MRUBY_LIBRARY mruby REQUIRED)
add_library(mruby UNKNOWN IMPORTED)
set_target_properties(mruby PROPERTIES
  IMPORTED_LOCATION ${MRUBY_LIBRARY} INTERFACE_COMPILE_DEFINITIONS "MRB_USE_RATIONAL;MRB_USE_COMPLEX")
