kasatka_layer(regionserver USES client region)
