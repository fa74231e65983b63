kasatka_layer(base
  PUBLIC fmt::fmt Threads::Threads absl::flat_hash_map absl::inlined_vector absl::strings
  PRIVATE spdlog::spdlog pugixml::pugixml OpenSSL::Crypto PkgConfig::isal PkgConfig::pcre2)
set_source_files_properties(version.cc PROPERTIES COMPILE_DEFINITIONS KASATKA_VERSION="${PROJECT_VERSION}")
