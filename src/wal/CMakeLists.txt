kasatka_layer(wal USES fs)
