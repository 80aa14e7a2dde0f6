"""qmkit's side of each job. Each method sets up a new QM_HOME, checks the result, and returns seconds."""

import os
import shlex
import shutil
import statistics
import subprocess
import time
from functools import cached_property

from harness import Contender, expect, expect_same_file, run, running

DEEP = "MAXDEPTH(999999999)"


def mqsc(manager, *commands):
    run(f"runmqsc {manager}", "\n".join(commands))


def depth(queue, manager):
    return int(run(f"qmbrowse {queue} {manager} --count"))


class Qmkit(Contender):
    name = "qmkit"
    sync_mode = "every commit synced"

    @property
    def home(self):
        return f"{self.folder}/home"

    def fresh(self, *managers):
        """Managers with the queues Q, R and DLQ."""
        os.environ.update(QM_HOME=self.home, QM_GET_WAIT="0")
        shutil.rmtree(self.home, ignore_errors=True)
        for manager in managers:
            run(f"crtmqm {manager}")
            mqsc(manager, *(f"DEFINE QLOCAL({queue}) {DEEP}" for queue in ("Q", "R", "DLQ")), "ALTER QMGR DEADQ(DLQ)")

    def connect(self):
        self.fresh("A", "B")
        self.add_channel("A", "B")

    def add_channel(self, source: str, target: str) -> None:
        channel = f"CHANNEL({source}.{target})"
        mqsc(target, f"DEFINE {channel} CHLTYPE(RCVR)")
        mqsc(source, f"DEFINE QLOCAL({target}) USAGE(XMITQ) {DEEP}",
             f"DEFINE {channel} CHLTYPE(SDR) CONNAME('{target}') XMITQ({target})", f"START {channel}")

    def fill(self, command, source=None):
        """Set-up: its memory is not the job's."""
        peak = self.watch.peak_kib
        self.watch.spawn(command, source or self.inputs.lines)
        self.watch.peak_kib = peak

    def check(self, queue, manager, wanted=None):
        self.fill(f"sh -c 'qmbrowse {queue} {manager} --bodies >{self.inputs.output}'", os.devnull)
        expect_same_file(wanted or self.inputs.lines, self.inputs.output)

    def store_bytes(self):
        folder = f"{self.home}/qmgrs/A"
        return sum(os.path.getsize(f"{folder}/{name}") for name in os.listdir(folder))

    # One message a process.

    def repeat(self, command, change, stdin=os.devnull, manager="A"):
        before = depth("Q", manager)
        seconds = self.watch.typical([command] * self.inputs.REPEATS, stdin)
        expect(command, before + change * self.inputs.REPEATS, depth("Q", manager))
        return seconds

    def put_singly(self, command, stdin=os.devnull):
        self.fresh("A")
        seconds = self.repeat(command, 1, stdin)
        self.check("Q", "A", self.inputs.copies(self.inputs.REPEATS))
        return seconds

    def put_one(self):
        return self.put_singly(f"qmput Q A --body {self.inputs.body}")

    def amqsput_one(self):
        return self.put_singly("amqsput Q A", self.inputs.one)

    def get_one(self):
        self.put_one()
        run(f"qmput Q A --body {self.inputs.body}")
        expect("a get", self.inputs.body, run("qmget Q A"))
        return self.repeat("qmget Q A", -1)

    def amqsget_one(self) -> float:
        """It gets all that there are, so each run has a put before it."""
        def each_after_a_put():
            for _ in range(self.inputs.REPEATS):
                run(f"qmput Q A --body {self.inputs.body}")
                yield "amqsget Q A"

        self.fresh("A")
        seconds = self.watch.typical(each_after_a_put())
        expect("what amqsget left", 0, depth("Q", "A"))
        return seconds

    def put_one_remotely(self) -> float:
        self.connect()
        seconds = self.repeat(f"qmput Q@B A --body {self.inputs.body}", 1, manager="B")
        self.check("Q", "B", self.inputs.copies(self.inputs.REPEATS))
        return seconds

    def put_in_parallel(self):
        self.fresh("A")
        times = self.watch.in_parallel(f"qmput Q A --body {self.inputs.body}", self.inputs.LOOPS, self.inputs.REPEATS)
        self.check("Q", "A", self.inputs.copies(self.inputs.LOOPS * self.inputs.REPEATS))
        return times

    def first_message(self):
        self.fresh()
        steps = "crtmqm -z A && echo 'DEFINE QLOCAL(Q)' | runmqsc A >/dev/null && qmput Q A --body hi && qmget Q A"
        seconds = self.watch.once(f'sh -c "{steps}"', stdout=self.inputs.output)
        expect("the first message", "hi", run(f"cat {self.inputs.output}"))
        return seconds

    # In bulk.

    def put_with(self, command, source):
        self.fresh("A")
        seconds = self.watch.once(command, source)
        self.check("Q", "A")
        return seconds

    def put_all(self):
        return self.put_with("qmput Q A", self.inputs.lines)

    def amqsput_all(self):
        return self.put_with("amqsput Q A", self.inputs.lines)

    def put_described(self):
        return self.put_with("qmput Q A --json", self.inputs.json_lines)

    @cached_property
    def dump(self):
        self.put_described()
        run(f"dmpmqmsg -m A -i Q -q -F {self.folder}/dump")
        return f"{self.folder}/dump"

    def load_dump(self):
        return self.put_with(f"dmpmqmsg -m A -o Q -q -f {self.dump}", os.devnull)

    def get_with(self, command, wanted, left):
        self.fresh("A")
        self.fill("qmput Q A")
        seconds = self.watch.once(command, stdout=self.inputs.output)
        expect_same_file(wanted, self.inputs.output)
        self.check("Q", "A", left)
        return seconds

    def get_all(self):
        return self.get_with("qmget Q A --all", self.inputs.lines, self.inputs.copies(0))

    def get_every_second(self):
        return self.get_with("qmget Q A --all --contains ' even '", self.inputs.even_lines, self.inputs.odd_lines)

    def select_described(self) -> dict[str, float]:
        """One message of all those with properties of their own."""
        self.put_described()
        wanted = self.inputs.count // 2
        options = {"property": f"--property order={wanted}", "where": f"--where order={wanted}"}
        times = {}
        for name, option in options.items():
            times[name] = self.watch.typical([f"qmbrowse Q A --count {option}"] * 5)
            expect(option, "1", run(f"qmbrowse Q A --count {option}"))
        return times

    def reroute(self, queue, manager):
        self.fill("qmput Q A")
        seconds = self.watch.once(f"sh -c 'exec qmreroute run Q -m A --all --to {queue}@{manager} --yes 2>&1'")
        self.check(queue, manager)
        expect("what the source holds", 0, depth("Q", "A"))
        return seconds

    def move_all(self):
        self.fresh("A")
        return self.reroute("R", "A")

    def transfer(self):
        self.connect()
        self.fill("qmput Q@B A --no-forward")
        seconds = self.watch.once("qmchannel run")
        expect("what is unacknowledged", 0, depth("B", "A"))
        self.check("Q", "B")
        return seconds

    def large_in_and_out(self):
        self.fresh("A")
        mqsc("A", "ALTER QMGR MAXMSGL(104857600)", "ALTER QLOCAL(Q) MAXMSGL(104857600)")
        seconds = self.watch.once(f"qmput Q A --file {self.inputs.large}")
        seconds += self.watch.once("qmget Q A --raw", stdout=self.inputs.output)
        expect_same_file(self.inputs.large, self.inputs.output)
        return seconds

    def body_bytes(self):
        return os.path.getsize(self.inputs.lines) - self.inputs.count

    def bytes_after_put(self):
        self.put_all()
        return self.store_bytes()

    def bytes_after_cycles(self):
        self.put_all()
        for _ in range(3):
            self.fill("qmget Q A --all")
            self.fill("qmput Q A")
        return self.store_bytes()

    # Consumers.

    def get_through_pipe(self) -> float:
        return self.get_with("bash -o pipefail -c 'qmget Q A --all | cat'", self.inputs.lines, self.inputs.copies(0))

    def put_through_pipe(self) -> float:
        return self.put_with("sh -c 'cat | qmput Q A'", self.inputs.lines)

    def run_commands(self) -> dict[str, float]:
        """Seconds for each message of a worker, and for each turn of a shell loop that only runs its command."""
        count = 10 * self.inputs.REPEATS
        self.fresh("A")
        self.fill("qmput Q A", self.inputs.copies(count))
        times = {"worker": self.watch.once("qmget Q A --all --exec true") / count}
        expect("what the worker leaves", 0, depth("Q", "A"))
        times["loop"] = self.watch.once(f"bash -c 'for ((i = 0; i < {count}; i++)); do sh -c true; done'") / count
        return times

    def follow_selectively(self) -> dict[str, float]:
        """Seconds from a put until a follower has printed it, with no others on the queue and with a bulk job of them."""
        def delay() -> float:
            with running(shlex.split("qmget Q A --follow --property for=me"), stdout=subprocess.PIPE) as follower:
                times = []
                for _ in range(self.inputs.REPEATS):
                    start = time.perf_counter()
                    self.watch.spawn("qmput Q A --property for=me --body mine")
                    expect("what the follower prints", b"mine\n", follower.stdout.readline())
                    times.append(time.perf_counter() - start)
            return statistics.median(times)

        self.fresh("A")
        times = {"empty": delay()}
        self.fill("qmput Q A --json", self.inputs.json_lines)
        return times | {"deep": delay()}

    def round_trips(self, responder: str, request: str) -> float:
        """Seconds for each request from A that a responder on B has answered, one at a time."""
        self.connect()
        self.add_channel("B", "A")
        count = self.inputs.REPEATS
        with running(shlex.split(f"qmget Q B --follow --exec {responder}")):
            loop = f"for ((i = 0; i < {count}; i++)); do {request} || exit; done"
            seconds = self.watch.once("bash -c " + shlex.quote(loop), stdout=self.inputs.output)
        expect_same_file(self.inputs.copies(count), self.inputs.output)
        return seconds / count

    def request_reply(self) -> float:
        return self.round_trips("cat --reply", f"qmput Q@B A --body {self.inputs.body} --wait-reply 10s")

    def request_reply_by_hand(self) -> float:
        """As a script for 0.1.0 does it."""
        return self.round_trips(
            "'qmput $QM_MSG_REPLY_TO@$QM_MSG_REPLY_TO_QMGR B --correl-id $QM_MSG_ID --file -'",
            f"id=$(qmput Q@B A --body {self.inputs.body} --reply-to R --print-ids) && qmget R A --correl-id $id --wait 10s")

    # MQSC.

    def script(self, commands):
        self.fresh("A")
        script = self.inputs.write("script", (f"DEFINE QLOCAL(Q.{index}) MAXDEPTH(9)" for index in range(commands)))
        seconds = self.watch.once("runmqsc A", script)
        expect("the last queue", 0, depth(f"Q.{commands - 1}", "A"))
        return seconds

    def script_of_10000(self):
        return self.script(10_000)

    def tenth_of_script_of_100000(self):
        return self.script(100_000) / 10

    # Flatness: the same small commands on an empty manager, a deep one and a wide one.

    def small_commands(self):
        """Seconds for a put, a get, a get by id, a get by correlation id and a depth query, by name."""
        repeats = self.inputs.REPEATS
        times = {"put": self.repeat(f"qmput Q A --body {self.inputs.body}", 1), "get": self.repeat("qmget Q A", -1)}
        before = depth("Q", "A")
        ids = [run(f"qmput Q A --body x --print-ids --correl-id {index + 1:04x}") for index in range(2 * repeats)]
        times["get by id"] = self.watch.typical(f"qmget Q A --id {each}" for each in ids[:repeats])
        times["get by correlation id"] = self.watch.typical(
            f"qmget Q A --correl-id {index + 1:04x}" for index in range(repeats, 2 * repeats))
        expect("the depth after gets by id", before, depth("Q", "A"))
        times["depth"] = self.repeat("qmbrowse Q A --count", 0)
        return times

    def when_empty(self):
        self.fresh("A")
        return self.small_commands()

    def when_deep(self):
        self.fresh("A")
        for _ in range(10):
            self.fill("qmput Q A")
        return self.small_commands()

    def when_deep_in_ids(self):
        self.put_described()
        return self.small_commands()

    def when_wide(self):
        self.script_of_10000()
        return self.small_commands()

    # Dead letters.

    @cached_property
    def described_dead_letters(self):
        return self.inputs.described("dead", dead_letter={"reason": 2053, "dest_queue": "Q", "dest_qmgr": "B"})

    def dead_letter_times(self, fill):
        rules = self.inputs.write("rules", ["WAIT(NO)", "ACTION(RETRY)"])
        fill()
        times = {"summary": self.watch.once("qmdlq summary -m B")}
        times["retry"] = self.watch.once("sh -c 'exec qmdlq retry -m B --all 2>&1'")
        expect("what a retry leaves", 0, depth("DLQ", "B"))
        self.check("Q", "B")
        fill()
        times["handler"] = self.watch.once("sh -c 'exec runmqdlq DLQ B --once 2>&1'", rules)
        expect("what the handler leaves", 0, depth("DLQ", "B"))
        self.check("Q", "B")
        return times

    def dead_letters_in_bulk(self):
        def fill():
            self.connect()
            mqsc("B", "DELETE QLOCAL(Q)")
            self.fill("sh -c 'qmput Q@B A 2>/dev/null'")
            mqsc("B", f"DEFINE QLOCAL(Q) {DEEP}")
        return self.dead_letter_times(fill)

    def dead_letters_described(self):
        def fill():
            self.fresh("B")
            self.fill("qmput DLQ B --json", self.described_dead_letters)
        return self.dead_letter_times(fill)

    # Clusters: M0 and M1 are full repositories and host the queue C, and M2 is the gateway.

    def form_cluster(self, members):
        self.fresh(*(f"M{index}" for index in range(members)))
        start = time.perf_counter()
        for index in range(members):
            repository = f"M{1 if index == 0 else 0}"
            hosting = ["ALTER QMGR REPOS(ALL)", f"DEFINE QLOCAL(C) CLUSTER(ALL) DEFBIND(NOTFIXED) {DEEP}"]
            mqsc(f"M{index}", *(hosting if index < 2 else []),
                 f"DEFINE CHANNEL(TO.M{index}) CHLTYPE(CLUSRCVR) CONNAME('M{index}') CLUSTER(ALL)",
                 f"DEFINE CHANNEL(TO.{repository}) CHLTYPE(CLUSSDR) CONNAME('{repository}') CLUSTER(ALL)")
        return time.perf_counter() - start

    def cluster_of(self, members):
        times = {"form": self.form_cluster(members)}
        times["put"] = self.watch.typical([f"qmput C M2 --body {self.inputs.body}"] * self.inputs.REPEATS)
        expect("the shares", [self.inputs.REPEATS // 2] * 2, [depth("C", "M0"), depth("C", "M1")])
        return times

    def cluster_of_3(self):
        return self.cluster_of(3)

    def cluster_of_50(self):
        return self.cluster_of(50)

    def put_through_gateway(self):
        self.form_cluster(3)
        seconds = self.watch.once("qmput C M2", self.inputs.lines)
        expect("the shares", [self.inputs.count // 2] * 2, [depth("C", "M0"), depth("C", "M1")])
        return seconds

    def put_through_channel(self):
        self.connect()
        seconds = self.watch.once("qmput Q@B A", self.inputs.lines)
        self.check("Q", "B")
        return seconds

    # Topics.

    def publish_to_ten(self):
        self.fresh("A")
        mqsc("A", "DEFINE TOPIC(T) TOPICSTR('t')", *(f"DEFINE QLOCAL(S{index}) {DEEP}" for index in range(10)),
             *(f"DEFINE SUB(S{index}) TOPICSTR('t') DEST(S{index})" for index in range(10)))
        seconds = self.watch.once("qmput --topic t A", self.inputs.lines)
        for index in (0, 9):
            self.check(f"S{index}", "A")
        return {"time": seconds, "bytes": self.store_bytes()}

    def task_catches_up(self):
        self.connect()
        for manager in "AB":
            mqsc(manager, "DEFINE TOPIC(T) TOPICSTR('t')")
        self.fill("qmput --topic t A")
        seconds = self.watch.once(
            "sh -c 'exec qmtask create T -m A --source-topic t --target-unit B --target-topic t --start min 2>&1'")
        self.check("--topic t", "B")
        return seconds

    # The MQI library.

    def calls(self, unit: int = 0, persistence: str = "persistent", processes: int = 1) -> dict[str, float]:
        self.fresh("A")
        arguments = f"{self.inputs.CALLS} {unit} {persistence} {processes}"
        put = self.watch.once(f"mqi_bench_client put {arguments}")
        self.check("Q", "A", self.inputs.copies(self.inputs.CALLS))
        get = self.watch.once(f"mqi_bench_client get {arguments}")
        expect("the depth", 0, depth("Q", "A"))
        return {"put": put, "get": get}

    def calls_in_units(self) -> dict[str, float]:
        return self.calls(unit=100)

    def calls_not_persistent(self) -> dict[str, float]:
        return self.calls(persistence="non-persistent")

    def calls_in_parallel(self) -> dict[str, float]:
        return self.calls(processes=self.inputs.LOOPS)
