"""Measures the rows, and prints one table for those against the peers and one for the rest."""

import statistics
import sys
import time
from collections import defaultdict

from harness import print_table, show
from peer import Peer
from rows import Figure

# After the first round, a peer is spared a job that it has clearly lost and that takes long, with its set-up.
CLEARLY_SLOWER = 2
LONG_SECONDS = 5


def entrants(figure, contenders):
    if not isinstance(figure, Figure):
        return []
    if figure.contender != "peer":
        return [figure.contender]
    return [name for name, contender in contenders.items() if isinstance(contender, Peer)]


def is_against_peers(row):
    return isinstance(row.against, Figure) and row.against.contender == "peer"


def measure(rows, contenders, watch, rounds):
    """Every figure of every round, and qmkit's peak memory and syncs in each job."""
    jobs = dict.fromkeys((name, figure.job) for row in rows for figure in (row.ours, row.against)
                         for name in entrants(figure, contenders))
    results, memory, costs = defaultdict(list), {}, {}

    def is_spared(name, job):
        rivals = [results[other, job, ""] for other in entrants(Figure("peer", job), contenders) if (other, job) in jobs]
        return (isinstance(contenders[name], Peer) and costs[name, job] > LONG_SECONDS
                and min(results[name, job, ""]) > CLEARLY_SLOWER * min(map(min, rivals)))

    for number in range(rounds + 1):
        for name, job in jobs:
            if (number == 0 and name != "qmkit") or (number > 1 and is_spared(name, job)):
                continue
            print(f"round {number} of {rounds}: {name} {job}", end="", file=sys.stderr, flush=True)
            watch.weighing, watch.peak_kib, watch.syncs = number == 0, 0, None
            start = time.perf_counter()
            result = contenders[name].perform(job)
            contenders[name].rest()
            costs[name, job] = time.perf_counter() - start
            print(f", {show(costs[name, job])} with its set-up", file=sys.stderr)
            if number == 0:
                memory[job] = watch.peak_kib, watch.syncs
                continue
            for entry, value in (result if isinstance(result, dict) else {"": result}).items():
                results[name, job, entry].append(value)
    return results, memory


def compare(rows, contenders, watch, rounds):
    results, memory = measure(rows, contenders, watch, rounds)

    def cells(row):
        """Ours, each figure that it is compared with, and its ratios to the first and the least of them."""
        value = statistics.median(results[row.ours.contender, row.ours.job, row.ours.entry])
        others = [results[name, row.against.job, row.against.entry] for name in entrants(row.against, contenders)]
        others = others or [[row.against] * rounds]
        least = min(map(statistics.median, others))
        against = []
        for figures in others:
            text = show(statistics.median(figures), row.unit) + (" †" if len(figures) < rounds else "")
            against.append(f"**{text}**" if len(others) > 1 and statistics.median(figures) == least else text)
        # Valkey is the first peer.
        ratios = [value / statistics.median(others[0]), value / least][:len(others)]
        judged = value / least if row.against_fastest else ratios[0]
        highest = row.slow_goal if watch.slowed else row.goal
        goal = "" if highest is None else f"{highest:g}" + " of the fastest" * (row.against_fastest and len(others) > 1)
        goal += " **missed**" * (highest is not None and judged > highest)
        peak = syncs = ""
        if row.unit == "s" and row.ours.contender == "qmkit":
            kib, count = memory[row.ours.job]
            peak = f"{kib / 1024:.0f} MB"
            syncs = "" if count is None or row.ours.entry or watch.slowed else f"{count:.3g}"
        return [row.title, show(value, row.unit), *against, *(f"{ratio:.3g}" for ratio in ratios), goal, peak, syncs]

    peers = [contender.name.split()[0] for contender in contenders.values() if isinstance(contender, Peer)]
    for wanted, against in ((True, peers), (False, ["Against"])):
        if lines := [cells(row) for row in rows if is_against_peers(row) == wanted]:
            ratios = [f"To {peers[0]}", "To the fastest"] if len(against) > 1 else ["Ratio"]
            print_table(["Job", "qmkit", *against, *ratios, "Goal", "Memory", "Syncs"], lines)
    if len(peers) > 1:
        print(f"The fastest peer is in bold. A goal is a ratio to {peers[0]}, unless it says otherwise.")
    if any(len(figures) < rounds for figures in results.values()):
        print(f"† Not run in every round, since it took over {CLEARLY_SLOWER} times as long as the fastest peer.")
    print("Sync modes: " + "; ".join(f"{each.name}, {each.sync_mode}" for each in contenders.values()) + ".")
