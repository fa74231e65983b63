kasatka_layer(master USES regionserver)

# These only decode and encode admin calls, and are not worth much of the optimiser's time.
file(GLOB calls CONFIGURE_DEPENDS *_calls.cc)
set_source_files_properties(${calls} PROPERTIES COMPILE_OPTIONS $<$<CONFIG:Release>:-O1>)
