kasatka_layer(master USES regionserver)
