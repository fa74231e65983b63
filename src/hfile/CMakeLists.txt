kasatka_layer(hfile USES fs model PRIVATE kasatka_proto)
