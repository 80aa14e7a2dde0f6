"""Runs commands, and signals some of them on their way."""

import contextlib
import os
import random
import select
import shlex
import signal
import subprocess
import tempfile
import time
from collections import Counter
from collections.abc import Container, Iterator
from dataclasses import dataclass
from typing import IO

LONGEST_RUN = 240


class Violation(Exception):
    """A broken guarantee."""


def require(holds: object, otherwise: str) -> None:
    if not holds:
        raise Violation(otherwise)


@dataclass(frozen=True)
class Ending:
    status: int
    # The whole lines that it printed.
    lines: list[str]

    @property
    def was_killed(self) -> bool:
        return self.status == -signal.SIGKILL


def ends_within(process: subprocess.Popen, seconds: float) -> bool:
    """The process is not reaped, so its id cannot become another's."""
    watch = os.pidfd_open(process.pid)
    try:
        return bool(select.select([watch], [], [], seconds)[0])
    finally:
        os.close(watch)


def scratch_file() -> IO[str]:
    return tempfile.TemporaryFile("w+", dir=".")


def content(file: IO[str]) -> str:
    file.seek(0)
    return file.read()


@contextlib.contextmanager
def pipe_into(file: IO[str]) -> Iterator[IO[bytes]]:
    with subprocess.Popen(["cat"], stdin=subprocess.PIPE, stdout=file) as reader:
        yield reader.stdin


class Runner:
    """One user, who runs one command at a time. It signals only its own children, and none while it is calm."""

    def __init__(self, seed: str, is_calm: bool = False) -> None:
        self.random = random.Random(seed)
        self.is_calm = is_calm
        self.counts: Counter[str] = Counter()
        # How long each command last took, so that a signal is as likely at one point of it as at another.
        self._seconds: dict[str, float] = {}

    def run(self, line: str, text: str = "", statuses: Container[int] = (0,), piped: bool = False) -> Ending:
        """Runs a command with `text` as its input. Its output goes to a file, or through a pipe."""
        with scratch_file() as given, scratch_file() as printed, scratch_file() as said:
            given.write(text)
            given.seek(0)
            with pipe_into(printed) if piped else contextlib.nullcontext(printed) as output:
                with subprocess.Popen(shlex.split(line), stdin=given, stdout=output, stderr=said) as process:
                    try:
                        ending_signal = self._watch(line, process)
                    finally:
                        process.kill()
            status = process.returncode
            # A command that catches SIGINT may say that its work is done, partly done, or to be tried again.
            is_right = status in statuses or (ending_signal and status in (-ending_signal, 0, 3, 75))
            require(is_right, f"{line} ended with {status}, after signal {ending_signal}: {content(said)}")
            return Ending(status, content(printed).split("\n")[:-1])

    def _watch(self, line: str, process: subprocess.Popen) -> int:
        """Waits for its end. Returns the signal that was meant to end it, or 0."""
        self.counts["commands"] += 1
        start = time.monotonic()
        # These stay until they are ended.
        stays = "--follow" in line or (line.startswith("runmqtrm") and "--once" not in line)
        chosen = [signal.SIGSTOP] if self.random.random() < 0.15 else []
        if stays or self.random.random() < 0.35:
            chosen.append(self.random.choice((signal.SIGKILL, signal.SIGKILL, signal.SIGINT)))
        moments = sorted(self.random.random() for _ in chosen)
        pause = self.random.uniform(0.005, 0.1)
        length = 1 if stays else self._seconds.get(line, 0.03)
        sent = []
        for moment, number in [] if self.is_calm else zip(moments, chosen):
            if ends_within(process, max(0, start + moment * length - time.monotonic())):
                break
            os.kill(process.pid, number)
            sent.append(number)
            self.counts[number.name] += 1
            if number == signal.SIGSTOP:
                time.sleep(pause)
                os.kill(process.pid, signal.SIGCONT)
                start += pause
        require(ends_within(process, LONGEST_RUN), f"{line} does not end")
        if not sent:
            self._seconds[line] = time.monotonic() - start
        return next((number for number in sent if number != signal.SIGSTOP), 0)
