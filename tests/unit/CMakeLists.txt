find_package(GTest REQUIRED)

file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
add_executable(kasatka_tests ${sources})
target_include_directories(kasatka_tests PRIVATE ${CMAKE_CURRENT_SOURCE_DIR})
target_link_libraries(kasatka_tests PRIVATE GTest::gmock kasatka_advisor kasatka_master kasatka_web)
target_link_options(kasatka_tests PRIVATE -Wl,--wrap=pthread_mutex_lock)  # For read_locks_test.cc.
set_source_files_properties(support/case_file.cc PROPERTIES
  COMPILE_DEFINITIONS KASATKA_CASES_FOLDER="${PROJECT_SOURCE_DIR}/tests/cases")

# Tests take far longer to compile than to run.
target_compile_options(kasatka_tests PRIVATE -O0)
target_precompile_headers(kasatka_tests PRIVATE <gmock/gmock.h> <gtest/gtest.h> <fmt/core.h>)

add_test(NAME unit COMMAND kasatka_tests)
