kasatka_layer(filter USES model)
