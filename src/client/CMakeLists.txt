kasatka_layer(client USES coordination rpc)
target_include_directories(kasatka_client PUBLIC ${PROJECT_SOURCE_DIR}/include)

# Time here goes to the network, and -O2 would take far longer to compile.
target_compile_options(kasatka_client PRIVATE $<$<CONFIG:Release>:-O1>)
