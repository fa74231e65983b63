kasatka_layer(net USES base PRIVATE Boost::headers)
