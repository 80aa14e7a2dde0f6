"""Runs all the flows at once under signals, lets them come to rest, and checks their ledgers.

Usage: main.py SEED SECONDS

A seed gives each user the same choices again. How their commands meet is left to the machine.
"""

import signal
import sys
import threading
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

from flows import Flow, Step, keep_up, run_channels
from runner import Runner, Violation, require

LONGEST_CALM = 120


def storm(steps: list[Step], seed: str, seconds: float) -> Counter[str]:
    """Returns how many commands were run, and how many signals sent."""
    is_over = threading.Event()

    def repeat(number: int, step: Step) -> Counter[str]:
        runner = Runner(f"{seed} {number}")
        try:
            while not is_over.wait(runner.random.uniform(0, 0.4)):
                step(runner)
        finally:
            is_over.set()
        return runner.counts

    with ThreadPoolExecutor(len(steps)) as pool:
        try:
            users = [pool.submit(repeat, number, step) for number, step in enumerate(steps)]
            is_over.wait(seconds)
        finally:
            is_over.set()
    return sum((user.result() for user in users), Counter())


def come_to_rest(flows: list[Flow], runner: Runner) -> None:
    """A message may be on its way between two looks, so it takes two rounds that find nothing."""
    deadline = time.monotonic() + LONGEST_CALM
    quiet_rounds = 0
    while quiet_rounds < 2:
        are_channels_idle = runner.run("qmchannel run --resend", statuses=(0, 75)).status == 0
        busy = [
            flow
            for flow in flows
            if any(runner.run(f"qmbrowse {queue} --count").lines != ["0"] for queue in flow.passes_through)
        ]
        for flow in busy:
            for consume in flow.consumers():
                consume(runner)
        quiet_rounds = quiet_rounds + 1 if are_channels_idle and not busy else 0
        require(time.monotonic() < deadline, f"these never rest: {[type(flow).__name__ for flow in busy]}")


def main(seed: str, seconds: float) -> None:
    # The commands would inherit a SIGINT that is ignored, as it is in a shell's background job.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    flows = [kind() for kind in Flow.__subclasses__()]
    steps = [step for flow in flows for step in (flow.produce, *flow.consumers())]
    counts = storm([*steps, keep_up, run_channels], seed, seconds)
    require(all(counts[name] for name in ("SIGKILL", "SIGSTOP", "SIGINT")), f"too few signals: {counts}")

    calm = Runner(seed, is_calm=True)
    for flow in flows:
        flow.produce(calm)
        for consume in flow.consumers():
            consume(calm)
    come_to_rest(flows, calm)
    for flow in flows:
        try:
            flow.check(calm)
        except Violation as violation:
            raise Violation(f"{type(flow).__name__}: {violation}") from None
        counts["messages"] += len(flow.ledger.confirmed)
    print(f"SEED={seed}:", ", ".join(f"{count} {name}" for name, count in sorted(counts.items())))


if __name__ == "__main__":
    try:
        main(sys.argv[1], float(sys.argv[2]))
    except Violation as violation:
        sys.exit(f"FAIL: SEED={sys.argv[1]}: {violation}")
