"""`kasatka bench`, whose checks also test the server under pipelined load."""

import json
from typing import Any

import pytest
from transfer import Transfer

READS = "get get-column get-versions get-missing slice scan scan-reversed scan-filtered scan-all"
SMALL = "--rows 50 --seconds 0"


def bench(transfer: Transfer, command: str) -> list[dict[str, Any]]:
    done = transfer.run("bench", "--table", transfer.table, "--json", *command.split())
    assert done.status == 0, done.err
    return [json.loads(line) for line in done.out.splitlines()]


def refusal(transfer: Transfer, command: str) -> str:
    done = transfer.run("bench", "--table", transfer.table, *command.split())
    assert done.status != 0
    return done.err


@pytest.mark.parametrize(
    "shape",
    [
        "--rows 2000 --columns 3 --versions 2 --deleted 30 --connections 3",
        "--rows 700 --value-size 4100 --batch 700 --length 700 --regions 1",  # More pieces than one write takes.
        "--rows 20 --columns 2 --value-size 300K --salt 4 --family COMPRESSION=LZ4",
    ],
)
def test_every_step_gets_right_answers_and_the_table_is_dropped(transfer: Transfer, shape: str) -> None:
    steps = f"load {READS} flush {READS} put increment check-and-put get:3,put,scan compact scan-all"
    lines = bench(transfer, f"{steps} {shape} --seconds 0.01 --in-flight 4")
    assert [line["step"] for line in lines] == steps.split()
    assert all(line["calls"] > 0 and line["p50_ms"] <= line["max_ms"] for line in lines)
    assert not transfer.exists()


@pytest.mark.parametrize(
    ("damage", "step", "message"),
    [
        ("put 'TABLE', '000000000000000', 'f:q0', 'other'", "get --rows 1", "has another value"),
        ("put 'TABLE', '000000000000000', 'f:z', 'more'", "get --rows 1", "has a cell too many"),
        ("deleteall 'TABLE', '000000000000000'", "scan-all --rows 1", "lacks a cell"),
        ("put 'TABLE', '000000000000000-', 'f:q0', 'v'", "get-missing --rows 1", "in place of"),
        ("put 'TABLE', '000000000000000', 'f:q0', 'other'", "check-and-put --rows 1", "a condition on the row"),
    ],
)
def test_a_wrong_answer_ends_the_run(transfer: Transfer, damage: str, step: str, message: str) -> None:
    bench(transfer, "load --rows 1 --keep")
    transfer.shell(damage)
    assert message in refusal(transfer, step)


def test_a_rate_sets_the_number_of_calls(transfer: Transfer) -> None:
    *_, gets = bench(transfer, "load get --rows 10 --rate 50 --seconds 0.5 --in-flight 100")
    assert gets["calls"] == 25


def test_the_table_is_dropped_when_no_one_reads_the_output(transfer: Transfer) -> None:
    with transfer.start("bench", "--table", transfer.table, "load", "get", "--rows", "10") as process:
        assert process.stdout
        process.stdout.close()
        assert process.wait() == 1
    assert not transfer.exists()


def test_a_table_that_it_did_not_make_is_left_alone(transfer: Transfer) -> None:
    transfer.load("a.csv", "k,v\na,1\n")
    for step in ("load", "put", "drop"):
        assert "did not make the table" in refusal(transfer, step)
    assert transfer.rows() == {"a": {"f:v": "1"}}


def test_a_kept_table_is_used_only_with_its_shape(transfer: Transfer) -> None:
    bench(transfer, f"load --keep {SMALL}")
    assert "was loaded with --rows 50 " in refusal(transfer, "get")
    assert "another --family" in refusal(transfer, f"get {SMALL} --family COMPRESSION=LZ4")
    bench(transfer, f"get {SMALL}")
    assert transfer.exists()
    bench(transfer, "drop")
    assert not transfer.exists()


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("load gte", "there is no workload 'gte'"),
        ("load get:0,put", "must be a positive whole number"),
        ("get", "begin with the step load"),
        ("load --family COMPRESION=LZ4", "no attribute COMPRESION"),
        ("load --values missing.txt", "missing.txt"),
    ],
)
def test_a_mistake_is_named_before_a_table_is_made(transfer: Transfer, command: str, message: str) -> None:
    assert message in refusal(transfer, command)
    assert not transfer.exists()
