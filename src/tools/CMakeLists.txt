kasatka_layer(tools USES client gateway hfile master PRIVATE csv nlohmann_json::nlohmann_json)
