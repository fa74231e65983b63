"""The parts of the benchmark, in the order in which they run."""

from functools import partial

from harness.main import Part

from parts import features, startup, ycsb

PARTS = [
    Part("ycsb-hsync", ycsb.disk_bytes, partial(ycsb.run, hsync=True)),
    Part("ycsb-nosync", ycsb.disk_bytes, partial(ycsb.run, hsync=False)),
    Part("features", features.disk_bytes, features.run),
    Part("startup", startup.disk_bytes, startup.run),
]
