"""The parts of the soak, in the order in which they run."""

from harness.main import Part

from soaks import (
    access,
    chaos,
    cluster,
    differential,
    fuzz,
    gateway_access,
    migration,
    package,
    programs,
    replication,
    sanitizers,
    shell,
    simulation,
    wide_row,
)

PARTS = [
    Part("differential", differential.disk_bytes, differential.run),
    Part("shell", shell.disk_bytes, shell.run),
    Part("access", access.disk_bytes, access.run),
    Part("gateway-access", gateway_access.disk_bytes, gateway_access.run),
    Part("wide-row", wide_row.disk_bytes, wide_row.run),
    Part("cluster", cluster.disk_bytes, cluster.run),
    Part("migration", migration.disk_bytes, migration.run),
    Part("replication", replication.disk_bytes, replication.run),
    Part("simulation", simulation.disk_bytes, simulation.run),
    *programs.PARTS,
    Part("package", package.disk_bytes, package.run),
    *chaos.PARTS,
    *fuzz.PARTS,
    *sanitizers.PARTS,
]
