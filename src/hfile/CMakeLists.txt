kasatka_layer(hfile USES fs model PRIVATE kasatka_proto BZip2::BZip2 PkgConfig::codecs)
