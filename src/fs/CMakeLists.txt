kasatka_layer(fs USES base)
