kasatka_layer(regionserver USES region rpc)
