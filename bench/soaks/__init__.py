"""The parts of the soak, in the order in which they run."""

from harness.main import Part

from soaks import differential, wide_row

PARTS = [
    Part("differential", differential.disk_bytes, differential.run),
    Part("wide-row", wide_row.disk_bytes, wide_row.run),
]
