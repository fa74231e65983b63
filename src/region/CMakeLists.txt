kasatka_layer(region USES filter hfile wal PRIVATE kasatka_proto)
