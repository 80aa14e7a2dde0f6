"""Runs every contender's jobs in turn, round after round, and prints the medians as Markdown tables."""

import argparse
import contextlib
import fnmatch
import importlib
import os
import signal
import sys
import tempfile

import comparison
import growth
from earlier import Earlier
from growth_cases import CASES
from harness import Inputs, Stopwatch, run
from rows import ROWS

PEERS = ["postgresql", "rabbitmq", "nats"]


def words(text):
    return [word for word in text.split(",") if word]


def parse_arguments():
    parser = argparse.ArgumentParser(prog="scripts/bench", description=__doc__)
    parser.add_argument("--peers", type=words, default=[], help=f"peers beside Valkey, with commas: {', '.join(PEERS)}; or all")
    parser.add_argument("--earlier", type=os.path.abspath, metavar="FOLDER",
                        help="the commands of qmkit 0.1.0, for the rows that compare with it")
    parser.add_argument("--growth", type=float, nargs="?", const=1, metavar="SCALE",
                        help="no peers: time every command at one size and at ten times that, both multiplied by SCALE")
    parser.add_argument("--slow-syncs", action="store_true", help="make each sync of every contender take 1 ms longer")
    parser.add_argument("--only", type=words, action="extend", metavar="NAMES",
                        help="rows, with commas: each a name, the part before a dot, or a shell pattern")
    parser.add_argument("--list", action="store_true", help="print the rows' names")
    parser.add_argument("--rounds", type=int, default=3, help="timed rounds, after one that measures memory")
    parser.add_argument("--messages", type=int, default=1_000_000, help="in a bulk job: a multiple of 10,000")
    parser.add_argument("--folder", default="/var/tmp", help="on the disk to be measured")
    arguments = parser.parse_args()
    if arguments.peers == ["all"]:
        arguments.peers = PEERS
    if unknown := set(arguments.peers) - set(PEERS):
        parser.error(f"no such peer: {', '.join(unknown)}")
    if arguments.messages <= 0 or arguments.messages % 10_000 or arguments.rounds <= 0:
        parser.error("--messages takes a multiple of 10,000, and --rounds at least 1")
    return arguments


def picked(rows, patterns):
    def fits(row, pattern):
        return fnmatch.fnmatchcase(row.name, pattern) or row.name.startswith(pattern + ".")

    for pattern in patterns or []:
        if not any(fits(row, pattern) for row in rows):
            raise SystemExit(f"no row is named '{pattern}': --list prints the names, and some need --peers nats or --earlier")
    return [row for row in rows if not patterns or any(fits(row, pattern) for pattern in patterns)]


def start(name, folder, inputs, watch, stack):
    """A contender is the class in the module of its name."""
    os.mkdir(f"{folder}/{name}")
    kind = getattr(importlib.import_module(name), name.title())
    contender = kind(f"{folder}/{name}", inputs, watch)
    stack.push(contender.cleanup)
    contender.start()
    return contender


def main():
    arguments = parse_arguments()
    names = ["qmkit", "estate", "bulk", "crowded", "disk", "valkey"] + arguments.peers + ["earlier"] * bool(arguments.earlier)
    Earlier.commands = arguments.earlier
    rows = CASES if arguments.growth else [row for row in ROWS if arguments.list or row.contenders() <= {"peer", *names}]
    rows = picked(rows, arguments.only)
    if arguments.list:
        print("\n".join(f"{row.name:32} {row.title}" for row in rows))
        return
    if arguments.slow_syncs and not os.environ.get("SYNCS_ARE_SLOW"):
        os.execvpe("slowsync", ["slowsync", "1000", os.devnull, sys.executable, "-B", *sys.argv],
                   {**os.environ, "SYNCS_ARE_SLOW": "1"})
    signal.signal(signal.SIGTERM, lambda *_: sys.exit("terminated"))  # So that the servers are stopped.
    with tempfile.TemporaryDirectory(prefix="qmkit-bench-", dir=arguments.folder) as folder, contextlib.ExitStack() as stack:
        inputs, watch = Inputs(folder, arguments.messages), Stopwatch(folder, arguments.slow_syncs)
        if arguments.growth:
            growth.measure(rows, folder, watch, arguments.growth)
        else:
            contenders = {name: start(name, folder, inputs, watch, stack) for name in names}
            comparison.compare(rows, contenders, watch, arguments.rounds)
            print(f"\n{arguments.messages:,} messages in a bulk job; medians of {arguments.rounds} rounds; "
                  + "each sync 1 ms slower; " * arguments.slow_syncs, end="")
        print(f"{os.cpu_count()} cores; {run(f'findmnt -no FSTYPE -T {folder}').split()[-1]}.")


if __name__ == "__main__":
    main()
