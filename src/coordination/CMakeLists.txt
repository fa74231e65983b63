kasatka_layer(coordination USES net proto PRIVATE zookeeper)
