"""Running and timing commands, and the inputs that every contender gets."""

import contextlib
import filecmp
import json
import os
import random
import shlex
import shutil
import socket
import statistics
import subprocess
import time
from functools import cached_property


def run(command, text=None, environment=None):
    """Runs a command that is not being timed, and returns its output."""
    result = subprocess.run(shlex.split(command), input=text or "", capture_output=True, text=True, env=environment)
    if result.returncode != 0:
        raise SystemExit(f"{command}: exit status {result.returncode}\n{result.stdout[-2000:]}{result.stderr}")
    return result.stdout.strip()


def succeeds(command):
    return subprocess.run(shlex.split(command), capture_output=True).returncode == 0


@contextlib.contextmanager
def running(words, **options):
    """A process that is ended with the block."""
    process = subprocess.Popen(words, stdin=subprocess.DEVNULL, **options)
    try:
        yield process
    finally:
        process.terminate()
        process.wait()


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def expect(what, wanted, got):
    if str(wanted) != str(got):
        raise SystemExit(f"wrong result for {what}: expected {wanted}, got {got}")


def expect_same_file(wanted, got):
    if not filecmp.cmp(wanted, got, shallow=False):
        raise SystemExit(f"wrong result: {got} differs from {wanted}")


def show(value, unit="s"):
    if unit == "B":
        return f"{value / 1e6:.0f} MB"
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def print_table(heading, lines):
    """In Markdown: a column of titles, and columns of figures."""
    print("| " + " | ".join(heading) + " |\n|---|" + "--:|" * (len(heading) - 1))
    for line in lines:
        print("| " + " | ".join(line) + " |")
    print()


def wait_until(ready, what, seconds=120, pause=0.02):
    deadline = time.monotonic() + seconds
    while not ready():
        if time.monotonic() > deadline:
            raise SystemExit(f"gave up waiting for {what}")
        time.sleep(pause)


class Stopwatch:
    """Times whole processes. While `weighing`, it also notes their peak memory and counts their syncs, which spoils
    the time."""

    def __init__(self, folder, slowed=False):
        self.folder = folder
        self.slowed = slowed  # Syncs cannot then be counted too.
        self.weighing = False
        self.syncs = None  # for each command of the last measurement
        self.last_syncs = 0
        self.peak_kib = 0
        self.processor_seconds = 0  # of the last command

    def spawn(self, command, stdin=os.devnull, stdout=os.devnull):
        words = shlex.split(command)
        report = f"{self.folder}/memory"
        if self.weighing:
            words = ["time", "-f", "%M", "-o", report] + words
            words = words if self.slowed else ["slowsync", "0", f"{self.folder}/syncs"] + words
        program = shutil.which(words[0])
        with open(stdin, "rb") as source, open(stdout, "wb") as sink:
            streams = [(os.POSIX_SPAWN_DUP2, source.fileno(), 0), (os.POSIX_SPAWN_DUP2, sink.fileno(), 1)]
            start = time.perf_counter()
            _, status, usage = os.wait4(os.posix_spawn(program, words, os.environ, file_actions=streams), 0)
            if stdout != os.devnull:
                os.fdatasync(sink.fileno())
            seconds = time.perf_counter() - start
        self.processor_seconds = usage.ru_utime + usage.ru_stime
        expect(f"the exit status of {command}", 0, os.waitstatus_to_exitcode(status))
        if self.weighing:
            with open(report) as lines:
                self.peak_kib = max(self.peak_kib, int(lines.read().split()[-1]))
        if self.weighing and not self.slowed:
            with open(f"{self.folder}/syncs") as count:
                self.last_syncs = int(count.read())
        return seconds

    def once(self, command, stdin=os.devnull, stdout=os.devnull):
        """Seconds for one run, from a quiet disk until its output file is synced."""
        os.sync()
        seconds = self.spawn(command, stdin, stdout)
        self.syncs = self.last_syncs
        return seconds

    def typical(self, commands, stdin=os.devnull):
        """The mean seconds of many short runs, so that the few which make a checkpoint count too."""
        os.sync()
        runs = [(self.spawn(command, stdin), self.last_syncs) for command in commands]
        seconds, self.syncs = map(statistics.fmean, zip(*runs))
        return seconds

    def in_parallel(self, command, loops, each):
        """Seconds for shell loops that run a command at the same time, for the slowest and the quickest of them, and
        for the longest single command."""
        note = "times+=(${EPOCHREALTIME/[.,]/})"
        loop = f"{note}; for ((i = 0; i < {each}; i++)); do {command} >/dev/null || exit; {note}; done; echo ${{times[*]}}"
        script = f"for ((n = 0; n < {loops}; n++)); do ({loop}) & done | cat >{self.folder}/times"
        seconds = self.once("bash -c " + shlex.quote(script))
        self.syncs /= loops * each
        with open(f"{self.folder}/times") as lines:
            times = [[int(word) / 1e6 for word in line.split()] for line in lines]
        expect(f"the loops of {command} that ended well", loops, len(times))
        spans = [loop[-1] - min(times)[0] for loop in times]
        return {"": seconds, "slowest": max(spans), "quickest": min(spans),
                "longest": max(end - start for loop in times for start, end in zip(loop, loop[1:]))}


class Contender:
    """Each job is a method that sets itself up, checks its result, and returns seconds, or several figures by name."""

    def __init__(self, folder, inputs, watch):
        self.folder, self.inputs, self.watch = folder, inputs, watch
        self.cleanup = contextlib.ExitStack()

    def start(self):
        """Whatever it starts, here or later, goes into `cleanup`."""

    def perform(self, job: str) -> float | dict[str, float]:
        return getattr(self, job)()

    def rest(self):
        """Called after each job: leaves no work that a server would do while another contender is timed."""


class Inputs:
    """Files of seeded random lines, each made when it is first needed."""

    REPEATS = 100  # runs of a single put or get, in each round
    LOOPS = 8
    CALLS = 4000  # puts or gets by a program that stays connected

    def __init__(self, folder, count):
        self.folder = folder
        self.count = count
        self.output = f"{folder}/output"
        self.body = "x" * 100

    def write(self, name, lines):
        path = f"{self.folder}/{name}"
        with open(path, "w") as file:
            file.writelines(line + "\n" for line in lines)
        return path

    def bodies(self, count, least, most):
        """Every second one holds the word "even"."""
        chance = random.Random(count + least)
        for index in range(count):
            length = chance.randint(least, most)
            yield f"{index} {'odd' if index % 2 else 'even'} {chance.randbytes(length // 2).hex()}"[:length]

    @cached_property
    def one(self):
        return self.write("one", [self.body])

    @cached_property
    def lines(self):
        return self.write("lines", self.bodies(self.count, 20, 180))

    @cached_property
    def even_lines(self):
        return self.write("even", (body for body in self.bodies(self.count, 20, 180) if " even " in body))

    @cached_property
    def odd_lines(self):
        return self.write("odd", (body for body in self.bodies(self.count, 20, 180) if " even " not in body))

    def copies(self, count):
        """What is read back after so many single puts."""
        return self.write("copies", [self.body] * count)

    def described(self, name, **more):
        return self.write(name, (
            json.dumps({"correl_id": f"{index + 1:048x}", "properties": {"order": str(index)}, **more, "body": body},
                       separators=(",", ":"))
            for index, body in enumerate(self.bodies(self.count, 20, 180))))

    @cached_property
    def json_lines(self):
        """The same bodies, each with a correlation id and a property of its own."""
        return self.described("json")

    @cached_property
    def large(self):
        path = f"{self.folder}/large"
        with open(path, "wb") as file:
            file.write(random.Random(1).randbytes(100 << 20))
        return path
