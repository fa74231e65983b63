"""The `docker run` lines of docs/install.md, with clients on the host."""

import json
import re
from contextlib import AbstractContextManager
from pathlib import Path

from container import Container, Image, docker_run
from debian_root import DebianRoot, run
from harness import PEER, ROOT

HERE = Path(__file__).parent


def as_in_manual(number: int, image: Image, folder: Path) -> AbstractContextManager[Container]:
    line = re.findall("^docker run .*", (ROOT / "docs/install.md").read_text().replace("\\\n", ""), re.MULTILINE)[
        number
    ]
    published = {int(outer): int(inner) for outer, inner in re.findall(r"-p 127.0.0.1:(\d+):(\d+)", line)}
    return docker_run(image, published, line.rpartition(" kasatka")[2].split(), folder)


def visit(container: Container, row: str, *settings: str) -> list[str]:
    return run(*container.host, PEER, "java", HERE / "Visit.java", row, *settings).split()


def test_the_host_reaches_it_on_the_usual_ports_and_then_on_others(minimal: DebianRoot, tmp_path: Path) -> None:
    image = Image.build(minimal.copy(tmp_path / "root"))
    with as_in_manual(0, image, tmp_path) as container:
        run(*container.inside, "kasatka", "shell", "-n", stdin="create 'visits', 'f'")
        assert visit(container, "a") == ["a"]

    with as_in_manual(1, image, tmp_path) as container:
        assert visit(container, "b", "hbase.zookeeper.quorum=localhost:12181") == ["a", "b"]
        registry = "hbase.client.registry.impl=org.apache.hadoop.hbase.client.RpcConnectionRegistry"
        assert visit(container, "c", registry, "hbase.client.bootstrap.servers=localhost:26020") == ["a", "b", "c"]
        assert "3 row(s)" in run(*container.inside, "kasatka", "shell", "-n", stdin="scan 'visits'")

        curl = [*container.host, "curl", "--fail-with-body", "--silent", "--noproxy", "*"]
        as_browser = ["-H", "Origin: http://localhost:26010", "-H", "Sec-Fetch-Site: same-origin"]
        assert json.loads(run(*curl, *as_browser, "http://localhost:26010/api/self"))["address"] == "localhost:26020"
        opened = run(*curl, "-i", "-H", "Content-Type: application/json", "-d", "{}", "localhost:18080/visits/scanner")
        [scanner] = re.findall(r"Location: (http://localhost:18080/\S+)", opened)
        assert len(json.loads(run(*curl, "-H", "Accept: application/json", scanner))["Row"]) == 3

        count = "import happybase; print(len(list(happybase.Connection('localhost', 19090).table('visits').scan())))"
        python = Path(run(ROOT / "scripts/venv", "clients").strip()) / "bin/python"
        assert run(*container.host, python, "-c", count) == "3\n"
