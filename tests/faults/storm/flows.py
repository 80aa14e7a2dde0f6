"""The ways that messages take. tests/e2e/storm.sh defines their queues."""

import json
import os
from collections.abc import Callable

from ledger import Ledger
from runner import Runner, require

Step = Callable[[Runner], object]


def browse(runner: Runner, queue: str, form: str = "--bodies") -> list[str]:
    return runner.run(f"qmbrowse {queue} {form}", statuses=(0, 1)).lines


def numbers_on(runner: Runner, queue: str) -> list[int]:
    return [int(body) for body in browse(runner, queue)]


def messages_on(runner: Runner, queue: str) -> list[dict]:
    return [json.loads(line) for line in browse(runner, queue, "--json")]


def work(runner: Runner, arguments: str) -> None:
    """A worker that stays until it is ended or, in a calm, takes what is there."""
    runner.run(f"qmget {arguments} {'--all' if runner.is_calm else '--follow'}", statuses=(0, 3))


def resume_jobs(runner: Runner, manager: str) -> None:
    for job in map(json.loads, runner.run(f"qmreroute jobs -m {manager} --json", statuses=(0, 1)).lines):
        if job["state"] in ("interrupted", "waiting"):
            runner.run(f"qmreroute resume {job['job']} -m {manager}", statuses=(0, 3, 75))


class Flow:
    """Each step is repeated by a user of its own. In the calm afterwards, consumers go on until the queues that
    messages pass through are empty."""

    passes_through: tuple[str, ...] = ()

    def __init__(self) -> None:
        self.ledger = Ledger()

    def produce(self, runner: Runner) -> None:
        raise NotImplementedError

    def consumers(self) -> list[Step]:
        return []

    def check(self, runner: Runner) -> None:
        raise NotImplementedError


class Gets(Flow):
    """Across a channel, and then into files and pipes. It has the bulk that makes for checkpoints."""

    passes_through = ("PLAIN B",)

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "PLAIN@B A", most=2000, padding=200)

    def consumers(self) -> list[Step]:
        return [
            lambda runner: self.ledger.get(runner, "PLAIN B -n 700"),
            lambda runner: self.ledger.get(runner, "PLAIN B --all", piped=True),
        ]

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(list(self.ledger.got()))


class WholePuts(Flow):
    """A put with a dedupe key is run until it succeeds."""

    def produce(self, runner: Runner) -> None:
        numbers, text = self.ledger.offer(50)
        while runner.run(f"qmput WHOLE@B A --dedupe-key {numbers[0]}", text).status != 0:
            pass
        self.ledger.confirmed.update(numbers)

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "WHOLE B"), in_order=True)


class Workers(Flow):
    passes_through = ("WORK A",)

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "WORK A")

    def consumers(self) -> list[Step]:
        return [lambda runner: work(runner, "WORK A --exec cat --to WORKED@C --retry-delay 10ms")] * 2

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "WORKED C"))


class Replies(Flow):
    passes_through = ("ASK B",)

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "ASK@B A --reply-to ANSWERS")

    def consumers(self) -> list[Step]:
        return [lambda runner: work(runner, "ASK B --exec cat --reply --retry-delay 10ms")]

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "ANSWERS A"))


class Delays(Flow):
    """The worker adds the time to each message."""

    passes_through = ("LATE C",)
    DELAY = 0.4

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, f"LATE@C B --delay {self.DELAY * 1000:.0f}ms", most=2)

    def consumers(self) -> list[Step]:
        stamp = "'printf \"%s %s\" \"$(cat)\" \"$(date +%s.%N)\"'"
        return [lambda runner: work(runner, f"LATE C --exec {stamp} --to ON.TIME --retry-delay 10ms")]

    def check(self, runner: Runner) -> None:
        taken = [(int(number), float(time)) for number, time in map(str.split, browse(runner, "ON.TIME C"))]
        self.ledger.require_each_once([number for number, _ in taken])
        for number, time in taken:
            require(time >= self.ledger.offered[number] + self.DELAY, f"message {number} was got early")


class Triggers(Flow):
    """Nothing but the triggered program empties the queue."""

    passes_through = ("TRIGGERED C", "INIT C")

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "TRIGGERED C", most=2)

    def consumers(self) -> list[Step]:
        return [lambda runner: runner.run("runmqtrm -m C -q INIT" + " --once" * runner.is_calm)]

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "STARTED C"))


class Reports(Flow):
    """Half of the messages expire soon, and the consumer falls behind."""

    passes_through = ("REPORTED B",)
    EXPIRY, ARRIVAL, DELIVERY = 258, 259, 260

    def produce(self, runner: Runner) -> None:
        expiry = runner.random.choice(("", "", "--expiry 20ms", "--expiry 300ms"))
        reports = "coa-with-data,cod-with-data,expiry-with-data"
        self.ledger.put(runner, f"REPORTED@B A --reply-to REPORTS --report {reports} {expiry}", most=8)

    def consumers(self) -> list[Step]:
        return [lambda runner: self.ledger.get(runner, "REPORTED B " + ("--all" if runner.is_calm else "-n 3"))]

    def check(self, runner: Runner) -> None:
        reported: dict[int, list[int]] = {self.EXPIRY: [], self.ARRIVAL: [], self.DELIVERY: []}
        for report in messages_on(runner, "REPORTS A"):
            reported[report["feedback"]].append(int(report["body"]))
        arrived, delivered, expired = (reported[code] for code in (self.ARRIVAL, self.DELIVERY, self.EXPIRY))
        self.ledger.require_each_once(delivered + expired)
        self.ledger.require_no_repeats(arrived)
        require(set(delivered) <= set(arrived) <= set(delivered + expired), "an arrival is not reported rightly")
        require(set(delivered) <= self.ledger.got() <= set(arrived), "a delivery is not reported rightly")


class Topics(Flow):
    """To a subscriber, and by a routing task to one on another manager."""

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "--topic news A", most=50)

    def check(self, runner: Runner) -> None:
        here = numbers_on(runner, "NEWS.HERE A")
        self.ledger.require_each_once(here, in_order=True)
        require(numbers_on(runner, "NEWS.THERE C") == here, "the two subscribers differ")


class Cluster(Flow):
    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "SHARED A", most=20)

    def check(self, runner: Runner) -> None:
        shares = [numbers_on(runner, f"SHARED {member}") for member in "BC"]
        self.ledger.require_each_once(shares[0] + shares[1])
        require(all(share == sorted(share) for share in shares), "a member's share is out of order")


class DeadLetters(Flow):
    """The queue is often full, and its worker fails on some messages until they have been retried."""

    passes_through = ("SMALL B", "DLQ B")

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "SMALL@B A", most=6)

    def consumers(self) -> list[Step]:
        picky = "'read -r n; [ $((n % 5 + ${QM_MSG_RETRIES:-0})) != 0 ] && printf $n'"
        return [lambda runner: work(runner, f"SMALL B --exec {picky} --to RESCUED --retry-delay 10ms"), self.retry]

    @staticmethod
    def retry(runner: Runner) -> None:
        resume_jobs(runner, "B")
        runner.run("qmdlq retry --all -m B", statuses=(0, 1, 3, 75))

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "RESCUED B"))


class Reroutes(Flow):
    passes_through = ("WRONG A",)

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "WRONG A", most=200)

    def consumers(self) -> list[Step]:
        return [self.reroute]

    @staticmethod
    def reroute(runner: Runner) -> None:
        resume_jobs(runner, "A")
        runner.run("qmreroute run WRONG --all --to RIGHT@C --yes -m A", statuses=(0, 1, 3, 75))

    def check(self, runner: Runner) -> None:
        self.ledger.require_each_once(numbers_on(runner, "RIGHT C"), in_order=True)


class Units(Flow):
    """Two MQI programs move messages to a topic that has a subscriber on each of two managers."""

    passes_through = ("UNITS A",)

    def produce(self, runner: Runner) -> None:
        self.ledger.put(runner, "UNITS A", most=30)

    def consumers(self) -> list[Step]:
        return [lambda runner: runner.run("mqi_move UNITS MOVED A")] * 2

    def check(self, runner: Runner) -> None:
        here = numbers_on(runner, "UNITS.HERE A")
        self.ledger.require_each_once(here)
        require(numbers_on(runner, "UNITS.THERE B") == here, "the two subscribers differ")


def keep_up(runner: Runner) -> None:
    manager = runner.random.choice("ABC")
    job = runner.random.choice((f"backup {manager}.backup --force", "compact", "verify"))
    runner.run(f"qmadmin {job} -m {manager}")
    if job.startswith("backup") and os.path.exists(f"{manager}.backup"):
        runner.run(f"qmadmin verify {manager}.backup")


def run_channels(runner: Runner) -> None:
    runner.run("qmchannel run " + runner.random.choice(("", "--resend", "--follow")), statuses=(0, 75))
