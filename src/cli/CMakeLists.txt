file(GLOB sources CONFIGURE_DEPENDS *.cc)
add_executable(kasatka ${sources})
target_link_libraries(kasatka PRIVATE kasatka_advisor kasatka_coordination kasatka_gateway kasatka_http kasatka_master kasatka_rest kasatka_shell kasatka_thrift kasatka_tools kasatka_web CLI11::CLI11)
if(NOT KASATKA_SANITIZE)
  target_link_libraries(kasatka PRIVATE PkgConfig::jemalloc)
  set_source_files_properties(allocator.cc PROPERTIES COMPILE_DEFINITIONS KASATKA_USES_JEMALLOC)
endif()
set_target_properties(kasatka PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR})

# CLI11 is large and runs once. With -O0, though, the linker would give everyone its slow copies of std's functions.
set_source_files_properties(flags.cc main.cc PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
