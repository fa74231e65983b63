kasatka_layer(rpc USES proto net)
