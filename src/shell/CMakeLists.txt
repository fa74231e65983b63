kasatka_layer(shell USES client filter PRIVATE mruby PkgConfig::libedit)

# Time here goes to the network and the terminal, and -O2 would take far longer to compile.
target_compile_options(kasatka_shell PRIVATE $<$<CONFIG:Release>:-O1>)

# The Ruby half of the shell is compiled in as a string.
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS prelude.rb)
file(READ prelude.rb prelude)
file(CONFIGURE OUTPUT prelude.inc CONTENT "R\"ruby(@prelude@)ruby\"\n" @ONLY)
target_include_directories(kasatka_shell SYSTEM PRIVATE ${CMAKE_CURRENT_BINARY_DIR})
