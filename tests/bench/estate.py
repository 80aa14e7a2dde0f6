"""Many managers, channels and spool files, and peers that take nothing. Each job gives a figure for few and for many."""

import os
import shlex
import subprocess
import time

from harness import expect, expect_same_file, run, running, wait_until
from qmkit import DEEP, Qmkit, depth, mqsc

Figures = dict[str, float]

FOLLOWED_SECONDS = 4


def processor_seconds(process: subprocess.Popen) -> float:
    with open(f"/proc/{process.pid}/schedstat") as figures:
        return int(figures.read().split()[0]) / 1e9


def sender(channel: str, target: str, queue: str) -> list[str]:
    return [f"DEFINE QLOCAL({queue}) USAGE(XMITQ) {DEEP}",
            f"DEFINE CHANNEL({channel}) CHLTYPE(SDR) CONNAME('{target}') XMITQ({queue})", f"START CHANNEL({channel})"]


class Estate(Qmkit):
    name = "qmkit in an estate"

    def scaled(self, size: int) -> int:
        """The full size from 100,000 messages on."""
        return size * min(self.inputs.count, 100_000) // 100_000

    def remote_puts(self, count: int) -> float:
        before = depth("Q", "B")
        seconds = self.watch.typical([f"sh -c 'exec qmput Q@B A --body {self.inputs.body} 2>/dev/null'"] * count)
        expect("what has arrived", before + count, depth("Q", "B"))
        return seconds

    def add_managers(self) -> list[str]:
        names = [f"M{index}" for index in range(self.scaled(200))]
        for name in names:
            run(f"crtmqm {name}")
        return names

    def among_stalled_managers(self) -> Figures:
        """Half of the others lead to a manager with no receiver, and half to nowhere."""
        def commands(size: str) -> Figures:
            script = self.inputs.write("define", [f"DEFINE QLOCAL(NEW) DESCR('{size}') REPLACE", "DELETE QLOCAL(NEW)"])
            self.fill("qmput Q A", self.inputs.copies(self.inputs.REPEATS))
            return {f"define {size}": self.watch.typical(["runmqsc A"] * 10, script),
                    f"get {size}": self.repeat("qmget Q A", -1)}

        self.connect()
        times = commands("few")
        for index, name in enumerate(self.add_managers()):
            mqsc(name, *sender(f"{name}.OUT", "B" if index % 2 else f"gone{index}.example.com", "B"))
            run(f"qmput Q@B {name} --body waiting")
        return times | commands("many")

    def following(self) -> Figures:
        """Processor seconds for each second of `qmchannel run --follow`, which may open 256 files."""
        def share(size: str) -> Figures:
            with running(["sh", "-c", "ulimit -n 256; exec qmchannel run --follow"]) as follower:
                def deliver_one() -> None:
                    run(f"qmput Q@B A --no-forward --body {self.inputs.body}")

                def used_while(tick) -> float:
                    start, before = time.perf_counter(), processor_seconds(follower)
                    for count in range(1, 10 * FOLLOWED_SECONDS + 1):
                        tick()
                        time.sleep(max(start + count / 10 - time.perf_counter(), 0))
                    return (processor_seconds(follower) - before) / (time.perf_counter() - start)

                def wait_for_delivery() -> None:
                    wait_until(lambda: depth("B", "A") == 0, "the follower")

                for _ in range(3):  # Its first two rounds visit every manager.
                    deliver_one()
                    wait_for_delivery()
                time.sleep(1.5)
                used = {f"idle {size}": used_while(lambda: None), f"busy {size}": used_while(deliver_one)}
                wait_for_delivery()
            return used

        self.connect()
        used = share("few")
        self.add_managers()
        return used | share("many")

    def among_channels(self) -> Figures:
        """All are started, and every second one leads nowhere."""
        self.connect()
        times = {"few": self.remote_puts(self.inputs.REPEATS)}
        numbers = range(self.scaled(1000))
        mqsc("B", *(f"DEFINE CHANNEL(C.{index}) CHLTYPE(RCVR)" for index in numbers))
        mqsc("A", *(line for index in numbers for line in sender(f"C.{index}", "B" if index % 2 else "GONE", f"X.{index}")))
        return times | {"many": self.remote_puts(self.inputs.REPEATS)}

    def among_stray_files(self) -> Figures:
        """Few are still more than the commands clear."""
        times = {}
        for size, count in (("few", 2_000), ("many", max(self.scaled(100_000), 2_000))):
            self.connect()
            run("qmput Q@B A --body first")
            for index in range(count):
                with open(f"{self.home}/spool/B/stray-{index}", "w") as file:
                    file.write("not a packet")
            times[f"put {size}"] = self.remote_puts(10)
            times[f"get {size}"] = self.watch.typical(["sh -c 'exec qmget Q B 2>/dev/null'"] * 10)
        return times

    def to_silent_peer(self) -> Figures:
        """A put behind a full window, before SHORTTMR has passed and just after."""
        self.fresh("A", "FAR")
        key = run("qmchannel key -m FAR")
        run("dltmqm FAR")
        run(f"qmchannel trust FAR {key} -m A")
        mqsc("A", *sender("A.FAR", "FAR", "FAR"))
        put = f"qmput Q@FAR A --body {self.inputs.body}"
        self.fill("bash -c " + shlex.quote(f"for ((i = 0; i < {self.scaled(1000)}; i++)); do {put}; done"), os.devnull)
        self.fill("qmput Q@FAR A")
        quiet_put = f"sh -c 'exec {put} 2>/dev/null'"
        times = {"before": self.watch.typical([quiet_put] * 10)}
        mqsc("A", "ALTER CHANNEL(A.FAR) CHLTYPE(SDR) SHORTTMR(2)")
        time.sleep(2.1)
        return times | {"after": self.watch.once(quiet_put)}

    def to_full_queue(self) -> Figures:
        """The bytes that a follower writes while the target stays full, beside those of the waiting bodies."""
        self.connect()
        mqsc("B", "ALTER QMGR DEADQ(' ')", "ALTER QLOCAL(Q) MAXDEPTH(0)", "ALTER CHANNEL(A.B) CHLTYPE(RCVR) MRRTY(0)")
        self.fill("sh -c 'qmput Q@B A 2>/dev/null'")
        with running(shlex.split("qmchannel run --follow"), stderr=subprocess.DEVNULL) as follower:
            time.sleep(FOLLOWED_SECONDS)
            with open(f"/proc/{follower.pid}/io") as lines:
                written = next(int(line.split()[1]) for line in lines if line.startswith("wchar"))
        mqsc("B", f"ALTER QLOCAL(Q) {DEEP}")
        self.fill(f"sh -c 'qmbrowse Q B --bodies >{self.inputs.output}'", os.devnull)
        expect_same_file(self.inputs.lines, self.inputs.output)
        return {"written": written, "waiting": self.body_bytes()}

    def form_large_cluster(self) -> float:
        members = self.scaled(200)
        seconds = self.form_cluster(members)
        expect("the members that M2 knows", members, run("runmqsc M2", "DISPLAY CLUSQMGR(*)").count("AMQ8441"))
        return seconds
