"""Deals out faults in rounds. Those of a round overlap, and all have healed when it ends."""

import math
import random
import re
import sched
import signal
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import partial

from harness import BenchError, node
from harness.process import PATIENCE_SECONDS
from network import CLIENTS, Loopback, Namespaces
from targets import MASTERS, REGION_SERVERS, SESSION_SECONDS, Target
from workloads import Workloads

MOST_AT_ONCE = 3
STAGGER_SECONDS = 1.5  # Between the starts of two faults in a round, at most.
POLL_SECONDS = 0.1

Course = Iterator[float]  # Yields the seconds until its next step.


@dataclass(frozen=True)
class Plan:
    seed: int
    kinds: str  # A regular expression for their names.
    cut_seconds: Sequence[float]  # The least and the most.


@dataclass(frozen=True)
class Kind:
    name: str
    course: Callable[[str], Course]  # Given the victim.
    victims: Sequence[str]


def polling(condition: Callable[[], bool]) -> Course:
    """Lets the other faults go on meanwhile. If it gives up, the next wait says why."""
    for _ in range(int(PATIENCE_SECONDS / POLL_SECONDS)):
        if condition():
            return
        yield POLL_SECONDS


class Faults:
    def __init__(
        self, target: Target, network: Loopback, workloads: Workloads, plan: Plan, log: Callable[[str], None]
    ) -> None:
        self.inflicted: Counter[str] = Counter()  # But for changes to regions, which the client counts if they succeed.
        self._target = target
        self._workloads = workloads
        self._random = random.Random(plan.seed)
        self._cut_seconds = plan.cut_seconds
        self._log = log
        kinds = self._process_kinds() + (self._partitions(network) if isinstance(network, Namespaces) else [])
        self._kinds = [kind for kind in kinds if re.search(plan.kinds, kind.name)]
        if not self._kinds:
            raise BenchError(f"'{plan.kinds}' matches none of: {'; '.join(kind.name for kind in kinds)}")
        self._changes = ["split", "merge", *(["move"] if target.is_cluster else [])]
        self._deck: list[Kind] = []

    def run_round(self, active_master: str) -> None:
        clock = sched.scheduler()

        def step(course: Course) -> None:
            if (seconds := next(course, None)) is not None:
                clock.enter(seconds, 0, step, (course,))

        start = 0.0
        victims: set[str] = set()
        for _ in range(self._random.randint(1, MOST_AT_ONCE)):
            self._deck = self._deck or self._random.sample(self._kinds, len(self._kinds))
            victim = self._choose(self._deck[-1].victims, active_master)
            if victim not in victims:
                victims.add(victim)
                # Just before a fault, so that it may be caught midway.
                clock.enter(start, 0, self._change_a_region)
                start += self._random.uniform(0, 0.3) ** 2
                clock.enter(start, 0, step, (self._inflict(self._deck.pop(), victim),))
                start += self._random.uniform(0, STAGGER_SECONDS)
        clock.run()

    def _process_kinds(self) -> list[Kind]:
        roles = list(self._target.roles)
        kinds = [
            Kind("kill", self._kill, roles),
            Kind("kill", self._kill, roles),
            Kind("kill, and again as it starts", self._kill_twice, roles),
            Kind("SIGTERM", self._terminate, roles),
            Kind("pause within the session", partial(self._pause, 0.1, SESSION_SECONDS / 2), roles),
            Kind("pause past the session", partial(self._pause, SESSION_SECONDS * 1.2, SESSION_SECONDS * 2.5), roles),
        ]
        if self._target.is_cluster:
            kinds.append(Kind("pause of ZooKeeper or HDFS", partial(self._pause, 0.5, 4), list(self._target.base)))
            kinds.append(Kind("kill of ZooKeeper or HDFS", self._kill, list(self._target.base)))
        return kinds

    def _partitions(self, network: Namespaces) -> list[Kind]:
        roles = list(self._target.roles)
        sides = {"the clients": ([CLIENTS], roles)}
        if self._target.is_cluster:
            sides["ZooKeeper"] = (["zookeeper"], roles)
            sides["the masters"] = (MASTERS, REGION_SERVERS)
            sides["everything"] = ([CLIENTS, *self._target.nodes], roles)
        if "hdfs" in self._target.base:
            sides["HDFS"] = (["hdfs"], roles)
        return [
            Kind(f"cut from {name}", partial(self._cut, network, others), victims)
            for name, (others, victims) in sides.items()
        ]

    def _choose(self, victims: Sequence[str], active_master: str) -> str:
        return self._random.choices(victims, [1 if one in MASTERS and one != active_master else 4 for one in victims])[
            0
        ]

    def _change_a_region(self) -> None:
        change = self._random.choice(self._changes * 2 + ["flush", "compact"])
        self._log(change)
        self._workloads.ask("change", change, self._random.getrandbits(32))

    def _inflict(self, kind: Kind, victim: str) -> Course:
        self._target.nodes[victim].process.check_alive()
        self._log(f"{victim}: {kind.name}")
        self.inflicted[kind.name] += 1
        yield from kind.course(victim)
        self._log(f"{victim}: healed")

    def _kill(self, victim: str) -> Course:
        one = self._target.nodes[victim]
        one.process.check_alive()
        node.kill([one])
        yield self._random.uniform(0, SESSION_SECONDS * 1.5 if self._target.is_cluster else 0.3)
        one.launch()
        if victim in self._target.base:
            yield from polling(lambda: one.is_ready(one.process))

    def _kill_twice(self, victim: str) -> Course:
        yield from self._kill(victim)
        yield self._random.uniform(0.1, 0.7) ** 2
        yield from self._kill(victim)

    def _terminate(self, victim: str) -> Course:
        one = self._target.nodes[victim]
        process = one.process
        process.send_signal(signal.SIGTERM)
        yield from polling(lambda: not process.is_alive())
        # In a cluster another fault may keep it from flushing, or cost it its session.
        if (status := one.await_exit()) not in ((0, 1) if self._target.is_cluster else (0,)):
            raise process.failure(f"exited with status {status}")
        one.launch()

    def _pause(self, least_seconds: float, most_seconds: float, victim: str) -> Course:
        process = self._target.nodes[victim].process
        process.send_signal(signal.SIGSTOP)
        yield self._random.uniform(least_seconds, most_seconds)
        process.send_signal(signal.SIGCONT)

    def _cut(self, network: Namespaces, others: Sequence[str], victim: str) -> Course:
        ways = self._random.choice([("in",), ("out",), ("in", "out"), ("in", "out")])
        self._log(f"{victim}: no packets go {' or '.join(ways)}")
        with ExitStack() as cuts:
            for other in others:
                for way in ways if other != victim else ():
                    cuts.enter_context(network.dropping(*((other, victim) if way == "in" else (victim, other))))
            yield math.exp(self._random.uniform(*map(math.log, self._cut_seconds)))
