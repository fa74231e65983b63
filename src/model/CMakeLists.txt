kasatka_layer(model USES base)
