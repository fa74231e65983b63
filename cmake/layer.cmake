# Makes the current folder's sources the library kasatka_NAME. USES names the layers that it stands on.
function(kasatka_layer name)
  cmake_parse_arguments(PARSE_ARGV 1 ARG "" "" "USES;PUBLIC;PRIVATE")
  file(GLOB_RECURSE sources CONFIGURE_DEPENDS *.cc)
  list(TRANSFORM ARG_USES PREPEND kasatka_)
  add_library(kasatka_${name} STATIC ${sources})
  target_include_directories(kasatka_${name} PUBLIC ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(kasatka_${name} PUBLIC ${ARG_USES} ${ARG_PUBLIC} PRIVATE ${ARG_PRIVATE})
endfunction()
