"""qmkit's small commands beside many subscribers, waiting consumers, expiring messages, or a large job."""

import contextlib
import json
import os
import random
import shlex
import subprocess
import time
from datetime import datetime, timezone
from functools import cached_property

from harness import expect, run, running, wait_until
from qmkit import DEEP, Qmkit, depth, mqsc

SUBSCRIBERS = 1000
CONSUMERS = 200


class Crowded(Qmkit):
    def beside(self, command: str, stdin: str = os.devnull) -> dict[str, float]:
        """Seconds for the command, and for the longest of the puts to R that were made, one after another, meanwhile."""
        os.sync()
        longest = 0.0
        start = time.perf_counter()
        with open(stdin) as source, subprocess.Popen(shlex.split(command), stdin=source, stdout=subprocess.DEVNULL,
                                                     stderr=subprocess.PIPE) as job:
            while job.poll() is None:
                longest = max(longest, self.watch.spawn("qmput R A --body x"))
                time.sleep(0.002)
            expect(f"the exit status of {command}, which said {job.stderr.read()[-500:]}", 0, job.returncode)
        return {"time": time.perf_counter() - start, "longest put": longest}

    @cached_property
    def publications(self) -> str:
        """A fiftieth of a bulk job, each with a property of its own."""
        return self.inputs.write("publications", (
            json.dumps({"properties": {"order": str(index)}, "body": body})
            for index, body in enumerate(self.inputs.bodies(self.inputs.count // 50, 20, 180))))

    def publish_to_many(self) -> dict[str, float]:
        self.fresh("A")
        mqsc("A", *(f"DEFINE QLOCAL(S{index}) {DEEP}" for index in range(SUBSCRIBERS)),
             *(f"DEFINE SUB(S{index}) TOPICSTR('t') DEST(S{index})" for index in range(SUBSCRIBERS)))
        figures = self.beside("qmput --topic t A --json", self.publications)
        count = self.inputs.count // 50
        for queue in ("S0", f"S{SUBSCRIBERS - 1}"):
            expect(f"the copies on {queue}", count, depth(queue, "A"))
            expect("the last one's property", 1, run(f"qmbrowse {queue} A --count --property order={count - 1}"))
        return figures | {"bytes": self.store_bytes(), "input": os.path.getsize(self.publications)}

    def large_jobs(self) -> dict[str, float]:
        """The longest put beside each job on a bulk job's worth of messages with their own descriptors."""
        def longest(command: str, stdin: str = os.devnull) -> float:
            return self.beside(command, stdin)["longest put"]

        self.fresh("A")
        mqsc("A", f"DEFINE QLOCAL(OTHER) {DEEP}")
        times = {"put": longest("qmput Q A --json", self.inputs.json_lines),
                 "reroute": longest("qmreroute run Q -m A --all --to OTHER@A --yes"),
                 "purge": longest("qmadmin purge OTHER -m A --yes")}
        self.fill("qmput Q A --json", self.inputs.json_lines)
        times["clear"] = longest("runmqsc A", self.inputs.write("clear", ["CLEAR QLOCAL(Q)"]))
        expect("what the clear leaves", 0, depth("Q", "A"))
        self.fill("qmput Q A --json --expiry 100ms", self.inputs.json_lines)
        time.sleep(0.1)
        times["expiry"] = longest("qmstat A")
        expect("what is left", [0, 0], [depth("Q", "A"), depth("OTHER", "A")])
        return times

    def put_beside_consumers(self) -> dict[str, float]:
        self.fresh("A")
        mqsc("A", *(f"DEFINE QLOCAL(W{index})" for index in range(CONSUMERS)))
        put = f"qmput Q A --body {self.inputs.body}"
        times = {"alone": self.repeat(put, 1)}
        with contextlib.ExitStack() as stack:
            for index in range(CONSUMERS):
                last = stack.enter_context(running(shlex.split(f"qmget W{index} A --follow"), stdout=subprocess.PIPE))
            wait_until(lambda: run("runmqsc A", "DISPLAY QSTATUS(W*) IPPROCS").count("IPPROCS(1)") == CONSUMERS,
                       "the consumers")
            time.sleep(0.5)
            times["beside"] = self.repeat(put, 1)
            run(f"qmput W{CONSUMERS - 1} A --body awake")
            expect("what a consumer prints", b"awake\n", last.stdout.readline())
        return times

    def get_behind_other_ids(self) -> dict[str, float]:
        """Each message has a random correlation id. The last are got by theirs."""
        chance = random.Random(1)
        ids = [chance.randbytes(24).hex() for _ in range(self.inputs.count)]
        self.fresh("A")
        self.fill("qmput Q A --json", self.inputs.write("random-ids", (
            f'{{"correl_id":"{each}","body":"{self.inputs.body}"}}' for each in ids)))
        repeats = self.inputs.REPEATS
        wanted = chance.sample(ids[-len(ids) // 10:], repeats)
        times = {"plain": self.repeat("qmget Q A", -1),
                 "by id": self.watch.typical(f"qmget Q A --correl-id {each}" for each in wanted)}
        expect("the depth after the gets", len(ids) - 2 * repeats, depth("Q", "A"))
        return times

    def when_expiring(self) -> dict[str, float]:
        """Q is full, past its MAXDEPTH, of messages that expire in turn, one each millisecond from when they are put."""
        def small_commands() -> tuple[float, float]:
            qmstat, put = (self.watch.typical([command] * self.inputs.REPEATS)
                           for command in ("qmstat A", "sh -c '! qmput Q A --body x 2>/dev/null'"))
            return qmstat, put

        def line(index: int) -> str:
            expires = datetime.fromtimestamp(start + index / 1000, timezone.utc)
            return f'{{"expires":"{expires:%Y-%m-%dT%H:%M:%S.%f}Z","body":"{self.inputs.body}"}}'

        self.fresh("A")
        run("qmput Q A --body x")
        mqsc("A", "ALTER QLOCAL(Q) MAXDEPTH(1)")
        times = dict(zip(("empty qmstat", "empty put"), small_commands()))
        mqsc("A", f"ALTER QLOCAL(Q) {DEEP}")
        start = time.time()
        self.fill("qmput Q A --json", self.inputs.write("expiring", map(line, range(self.inputs.count))))
        mqsc("A", "ALTER QLOCAL(Q) MAXDEPTH(1)")
        times |= dict(zip(("qmstat", "put"), small_commands()))
        expect("whether some have expired, and not all", True, 1 < depth("Q", "A") <= self.inputs.count)
        return times
