kasatka_layer(fs USES base PRIVATE kasatka_net kasatka_proto)
