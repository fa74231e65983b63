kasatka_layer(tools USES client hfile master PRIVATE csv nlohmann_json::nlohmann_json)
