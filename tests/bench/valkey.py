"""Valkey, or Redis where that is missing: lists, on a Unix socket, with every command synced."""

import itertools
import os
import shutil
import subprocess
from functools import cache

from harness import run, running, wait_until
from peer import Peer

# Pops a run of messages, returns those that match, and keeps the rest in order.
SELECT = ("local got, kept = {}, {} for _, m in ipairs(redis.call('LPOP', KEYS[1], 2000) or {}) do "
          "table.insert(string.find(m, ' even ', 1, true) and got or kept, m) end "
          "if #kept > 0 then redis.call('RPUSH', KEYS[1], unpack(kept)) end return got")


def encoded(*words):
    return b"*%d\r\n" % len(words) + b"".join(b"$%d\r\n%s\r\n" % (len(word), word) for word in words)


class Valkey(Peer):
    sync_mode = "appendfsync always"

    def start(self):
        folder = self.folder
        program = "valkey" if shutil.which("valkey-server") else "redis"
        self.name = f"{program.title()} {run(f'{program}-server --version').split('v=')[1].split()[0]}"
        self.cli = f"{program}-cli -s {folder}/socket"
        self.benchmark = f"{program}-benchmark -s {folder}/socket -q -n {self.inputs.CALLS}"
        # No snapshots and no log rewrites: they would only slow it.
        self.cleanup.enter_context(running(
            [f"{program}-server", "--port", "0", "--unixsocket", f"{folder}/socket", "--dir", folder, "--save", "",
             "--appendonly", "yes", "--appendfsync", "always", "--auto-aof-rewrite-percentage", "0"],
            stdout=subprocess.DEVNULL))
        wait_until(lambda: os.path.exists(f"{folder}/socket"), self.name)

    @cache
    def pushes(self, source):
        """Its best case: encoded beforehand, 1,000 values a command."""
        path = f"{self.folder}/{os.path.basename(source)}.resp"
        with open(source, "rb") as lines, open(path, "wb") as file:
            while values := [line[:-1] for line in itertools.islice(lines, 1000)]:
                file.write(encoded(b"RPUSH", b"q", *values))
        return path

    def empty(self):
        run(f"{self.cli} FLUSHALL")

    def putting_one(self):
        return f"{self.cli} RPUSH q {self.inputs.body}"

    def getting_one(self):
        return f"{self.cli} LPOP q"

    def calls(self, clients: int = 1) -> dict[str, float]:
        self.empty()
        put = self.watch.once(f"{self.benchmark} -c {clients} RPUSH q {self.inputs.body}")
        self.expect_left(self.inputs.CALLS)
        get = self.watch.once(f"{self.benchmark} -c {clients} LPOP q")
        self.expect_left(0)
        return {"": put + get, "put": put, "get": get}

    def calls_in_parallel(self) -> dict[str, float]:
        return self.calls(self.inputs.LOOPS)

    def fill(self, source):
        return self.watch.once(f"{self.cli} --pipe", self.pushes(source))

    def repeat(self, command, times):
        return self.watch.once(f"{self.cli} --raw", self.inputs.write("commands", [command] * times), self.inputs.output)

    def drain(self):
        return self.repeat("LPOP q 10000", self.inputs.count // 10000)

    def drain_even(self):
        return self.repeat(f'EVAL "{SELECT}" 1 q', self.inputs.count // 2000)

    def move(self):
        with open(f"{self.folder}/moves", "wb") as file:
            file.write(encoded(b"LMOVE", b"q", b"r", b"LEFT", b"RIGHT") * self.inputs.count)
        return self.watch.once(f"{self.cli} --pipe", f"{self.folder}/moves")

    def send(self):
        """It has no durable way to hand a list's values to another server, so a local move stands in."""
        return self.move()

    def read(self, place, count):
        self.watch.spawn(f"{self.cli} --raw LRANGE {'q' if place == 'source' else 'r'} 0 -1", stdout=self.inputs.output)

    def depth(self):
        return run(f"{self.cli} LLEN q")
