# There are two components, server and client.
include(CMakePackageConfigHelpers)
include(GNUInstallDirs)

if(KASATKA_SERVER)
  set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME server)
  install(TARGETS kasatka)

  set(described ${PROJECT_BINARY_DIR}/described)
  install(CODE "
    file(REMOVE_RECURSE \"${described}\")
    execute_process(COMMAND \"${PROJECT_SOURCE_DIR}/packaging/describe\" \"$<TARGET_FILE:kasatka>\" \"${described}\"
      RESULT_VARIABLE failed)
    if(failed)
      message(WARNING \"The manual page and the completions are left out. They need python3.\")
    endif()")
  set(share ${CMAKE_INSTALL_DATADIR})
  install(FILES ${described}/kasatka.1 DESTINATION ${CMAKE_INSTALL_MANDIR}/man1 OPTIONAL)
  install(FILES ${described}/kasatka.bash DESTINATION ${share}/bash-completion/completions RENAME kasatka OPTIONAL)
  install(FILES ${described}/kasatka.zsh DESTINATION ${share}/zsh/site-functions RENAME _kasatka OPTIONAL)
  install(FILES ${described}/kasatka.fish DESTINATION ${share}/fish/vendor_completions.d OPTIONAL)
endif()

set(CMAKE_INSTALL_DEFAULT_COMPONENT_NAME client)
list(TRANSFORM KASATKA_CLIENT_LAYERS PREPEND kasatka_ OUTPUT_VARIABLE client_libraries)
install(TARGETS ${client_libraries} EXPORT KasatkaTargets
  ARCHIVE DESTINATION ${CMAKE_INSTALL_LIBDIR}/kasatka INCLUDES DESTINATION ${CMAKE_INSTALL_INCLUDEDIR})

set(package ${CMAKE_INSTALL_LIBDIR}/cmake/Kasatka)
write_basic_package_version_file(KasatkaConfigVersion.cmake COMPATIBILITY SameMajorVersion)
install(EXPORT KasatkaTargets NAMESPACE Kasatka:: DESTINATION ${package})
install(FILES cmake/KasatkaConfig.cmake cmake/client_dependencies.cmake ${PROJECT_BINARY_DIR}/KasatkaConfigVersion.cmake
  DESTINATION ${package})

install(CODE "
  set(checkout \"${PROJECT_SOURCE_DIR}\")
  set(staging \"${PROJECT_BINARY_DIR}/installed-headers\")
  include(\"${PROJECT_SOURCE_DIR}/cmake/stage_headers.cmake\")")
install(DIRECTORY ${PROJECT_BINARY_DIR}/installed-headers/ TYPE INCLUDE)
