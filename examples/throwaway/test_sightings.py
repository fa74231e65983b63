import happybase
from conftest import HBase


def test_a_sighting_is_kept(hbase: HBase) -> None:
    connection = happybase.Connection("localhost", hbase.thrift)
    connection.create_table("sightings", {"seen": {}})
    table = connection.table("sightings")
    table.put(b"noon", {b"seen:species": b"orca"})
    assert list(table.scan()) == [(b"noon", {b"seen:species": b"orca"})]
