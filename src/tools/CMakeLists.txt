kasatka_layer(tools USES hfile)
