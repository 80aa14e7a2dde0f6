"""Runs every contender's jobs in turn, round after round, and prints the medians as a Markdown table."""

import argparse
import contextlib
import importlib
import os
import statistics
import sys
import tempfile
from collections import defaultdict

from harness import Inputs, Stopwatch, run
from rows import ROWS, Figure

ALWAYS = ["qmkit", "disk", "valkey"]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--peers", default="", help="further peers, with commas: postgresql, nats")
    parser.add_argument("--only", action="append", metavar="WORD", help="only the rows whose titles hold this")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, after one that measures memory")
    parser.add_argument("--messages", type=int, default=1_000_000, help="in a bulk job: a multiple of 10,000")
    parser.add_argument("--folder", default="/var/tmp", help="on the disk to be measured")
    return parser.parse_args()


def start(name, folder, inputs, watch, stack):
    """A contender is the class in the module of its name."""
    os.mkdir(f"{folder}/{name}")
    contender = getattr(importlib.import_module(name), name.title())(f"{folder}/{name}", inputs, watch)
    stack.callback(contender.close)
    return contender


def entrants(figure, contenders):
    if not isinstance(figure, Figure):
        return []
    if figure.contender != "peer":
        return [figure.contender]
    return [name for name in contenders if name not in ("qmkit", "disk") and hasattr(contenders[name], figure.job)]


def measure(rows, contenders, watch, rounds):
    jobs = dict.fromkeys((name, figure.job) for row in rows for figure in (row.ours, row.against)
                         for name in entrants(figure, contenders))
    results, memory = defaultdict(list), {}
    for number in range(rounds + 1):
        for name, job in jobs:
            if number == 0 and name != "qmkit":
                continue
            print(f"round {number} of {rounds}: {name} {job}", file=sys.stderr)
            watch.weighing, watch.peak_kib = number == 0, 0
            result = getattr(contenders[name], job)()
            if number == 0:
                memory[job] = watch.peak_kib
                continue
            for entry, value in (result if isinstance(result, dict) else {"": result}).items():
                results[name, job, entry].append(value)
    return {key: statistics.median(values) for key, values in results.items()}, memory


def show(value, unit):
    if unit == "B":
        return f"{value / 1e6:.0f} MB"
    return f"{value * 1e3:.3g} ms" if value < 0.9995 else f"{value:.3g} s"


def report(rows, contenders, medians, memory):
    print("| Job | qmkit | Against | Ratio | Goal | Memory |\n|---|--:|---|--:|--:|--:|")
    for row in rows:
        value = medians[row.ours.contender, row.ours.job, row.ours.entry]
        others = sorted((medians[name, row.against.job, row.against.entry], name)
                        for name in entrants(row.against, contenders)) or [(row.against, "qmkit")]
        against = ", ".join(show(figure, row.unit) + ("" if name == "qmkit" else f" {contenders[name].name.split()[0]}")
                            for figure, name in others)
        ratio = value / others[0][0]
        goal = "" if row.goal is None else f"{row.goal:g}" + ("" if ratio <= row.goal else " **missed**")
        peak = f"{memory[row.ours.job] / 1024:.0f} MB" if row.unit == "s" and row.ours.contender == "qmkit" else ""
        print(f"| {row.title} | {show(value, row.unit)} | {against} | {ratio:.3g} | {goal} | {peak} |")
    print("\nSync modes: " + "; ".join(f"{each.name}, {each.sync_mode}" for each in contenders.values()) + ".")


def main():
    arguments = parse_arguments()
    rows = [row for row in ROWS if not arguments.only or any(word.lower() in row.title.lower() for word in arguments.only)]
    with tempfile.TemporaryDirectory(prefix="qmkit-bench-", dir=arguments.folder) as folder, contextlib.ExitStack() as stack:
        inputs, watch = Inputs(folder, arguments.messages), Stopwatch(folder)
        names = ALWAYS + [name for name in arguments.peers.split(",") if name]
        rows = [row for row in rows if row.ours.contender in names]
        contenders = {name: start(name, folder, inputs, watch, stack) for name in names}
        report(rows, contenders, *measure(rows, contenders, watch, arguments.rounds))
        print(f"\n{arguments.messages:,} messages in a bulk job; medians of {arguments.rounds} rounds; "
              f"{os.cpu_count()} cores; {run(f'findmnt -no FSTYPE -T {folder}')}.")


if __name__ == "__main__":
    main()
