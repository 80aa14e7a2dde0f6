"""Valkey, or Redis where that is missing: lists, on a Unix socket, with every command synced."""

import itertools
import os
import shutil
import subprocess
from functools import cache

from harness import expect, expect_same_file, run, wait_until

# Pops a run of messages, returns those that match, and keeps the rest in order.
SELECT = ("local got, kept = {}, {} for _, m in ipairs(redis.call('LPOP', KEYS[1], 2000) or {}) do "
          "table.insert(string.find(m, ' even ', 1, true) and got or kept, m) end "
          "if #kept > 0 then redis.call('RPUSH', KEYS[1], unpack(kept)) end return got")


def encoded(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)


class Valkey:
    sync_mode = "appendfsync always"

    def __init__(self, folder, inputs, watch):
        self.folder, self.inputs, self.watch = folder, inputs, watch
        program = "valkey" if shutil.which("valkey-server") else "redis"
        self.name = f"{program.title()} {run(f'{program}-server --version').split('v=')[1].split()[0]}"
        self.cli = f"{program}-cli -s {folder}/socket"
        # No snapshots and no log rewrites: they would only slow it.
        self.server = subprocess.Popen(
            [f"{program}-server", "--port", "0", "--unixsocket", f"{folder}/socket", "--dir", folder, "--save", "",
             "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"],
            stdout=subprocess.DEVNULL)
        wait_until(lambda: os.path.exists(f"{folder}/socket"), self.name)

    def close(self):
        self.server.terminate()
        self.server.wait()

    @cache
    def pushes(self, source):
        """Its best case: encoded beforehand, 1,000 values a command."""
        path = f"{self.folder}/{os.path.basename(source)}.resp"
        with open(source, "rb") as lines, open(path, "wb") as file:
            while values := [line[:-1] for line in itertools.islice(lines, 1000)]:
                file.write(encoded(b"RPUSH", b"q", *values))
        return path

    def fill(self, source):
        run(f"{self.cli} FLUSHALL")
        seconds = self.watch.once(f"{self.cli} --pipe", self.pushes(source))
        expect("LLEN", self.inputs.count, run(f"{self.cli} LLEN q"))
        return seconds

    def drain(self, command, each, wanted):
        commands = self.inputs.write("commands", [command] * (self.inputs.count // each))
        seconds = self.watch.once(f"{self.cli} --raw", commands, self.inputs.output)
        expect_same_file(wanted, self.inputs.output)
        return seconds

    def put_one(self):
        run(f"{self.cli} FLUSHALL")
        seconds = self.watch.typical([f"{self.cli} RPUSH q {self.inputs.body}"] * self.inputs.REPEATS)
        expect("LLEN", self.inputs.REPEATS, run(f"{self.cli} LLEN q"))
        return seconds

    def get_one(self):
        self.put_one()
        seconds = self.watch.typical([f"{self.cli} LPOP q"] * self.inputs.REPEATS)
        expect("LLEN", 0, run(f"{self.cli} LLEN q"))
        return seconds

    def put_in_parallel(self):
        run(f"{self.cli} FLUSHALL")
        seconds = self.watch.in_parallel(f"{self.cli} RPUSH q {self.inputs.body}", self.inputs.LOOPS, self.inputs.REPEATS)
        expect("LLEN", self.inputs.LOOPS * self.inputs.REPEATS, run(f"{self.cli} LLEN q"))
        return seconds

    def put_all(self):
        return self.fill(self.inputs.lines)

    def put_described(self):
        """It stores each JSON line as it is, and parses none."""
        return self.fill(self.inputs.json_lines)

    def get_all(self):
        self.put_all()
        return self.drain("LPOP q 10000", 10000, self.inputs.lines)

    def get_every_second(self):
        self.put_all()
        return self.drain(f'EVAL "{SELECT}" 1 q', 2000, self.inputs.even_lines)

    def move_all(self):
        self.put_all()
        with open(f"{self.folder}/moves", "wb") as file:
            file.write(encoded(b"LMOVE", b"q", b"r", b"LEFT", b"RIGHT") * self.inputs.count)
        seconds = self.watch.once(f"{self.cli} --pipe", f"{self.folder}/moves")
        self.drain("LPOP r 10000", 10000, self.inputs.lines)
        return seconds
