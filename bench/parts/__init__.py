"""The parts of the benchmark, in the order in which they run."""

from functools import partial

from harness.main import Part

from parts import (
    families,
    features,
    gateways,
    idle_regions,
    latency,
    limits,
    master_scale,
    monitoring,
    recovery,
    replication_sink,
    secure,
    shapes,
    shell,
    startup,
    sustained,
    transfer,
    unflushed,
    ycsb,
)

PARTS = [
    Part("ycsb-hsync", ycsb.disk_bytes, partial(ycsb.run, hsync=True)),
    Part("ycsb-nosync", ycsb.disk_bytes, partial(ycsb.run, hsync=False)),
    Part("ycsb-secure", ycsb.disk_bytes, secure.run),
    Part("features", features.disk_bytes, features.run),
    Part("shapes", shapes.disk_bytes, shapes.run),
    Part("latency", latency.disk_bytes, latency.run),
    Part("unflushed", unflushed.disk_bytes, unflushed.run),
    Part("limits", limits.disk_bytes, limits.run),
    Part("monitoring", shapes.disk_bytes, monitoring.run),
    Part("sustained", sustained.disk_bytes, sustained.run),
    Part("idle-regions", idle_regions.disk_bytes, idle_regions.run),
    Part("families", families.disk_bytes, families.run),
    Part("startup", startup.disk_bytes, startup.run),
    Part("shell", shell.disk_bytes, shell.run),
    Part("import", transfer.disk_bytes, transfer.run),
    *(Part(f"gateway-{kind}", gateways.disk_bytes, partial(gateways.run, kind)) for kind in gateways.CLIENTS),
    Part("replication-sink", replication_sink.disk_bytes, replication_sink.run),
    Part("ycsb-cluster", ycsb.cluster_disk_bytes, ycsb.run_on_clusters),
    Part("recovery", recovery.disk_bytes, recovery.run),
    Part("master-scale", master_scale.disk_bytes, master_scale.run),
]
