"""NATS JetStream with file storage, on loopback: one server as a peer, and a cluster of three for qmrelay."""

import contextlib
import os
import select
import shutil
import socket
import statistics
import subprocess
import time
from functools import cached_property

from harness import expect, expect_same_file, run, wait_until
from qmkit import DEEP, depth, mqsc


def free_ports(count):
    with contextlib.ExitStack() as stack:
        return [stack.enter_context(socket.create_server(("127.0.0.1", 0))).getsockname()[1] for _ in range(count)]


def end(process):
    process.terminate()
    process.wait()


class Nats:
    def __init__(self, folder, inputs, watch):
        self.folder, self.inputs, self.watch = folder, inputs, watch
        self.processes = contextlib.ExitStack()
        version = run("nats-server --version").split("v")[-1]
        self.name = f"NATS {version}"
        # Before 2.10 a server cannot be made to sync before it acknowledges.
        self.can_sync = tuple(map(int, version.split(".")[:2])) >= (2, 10)
        self.sync_mode = ("one server: sync_interval always; cluster: " if self.can_sync else "") + \
            "acknowledges before it syncs, which it does on a timer"

    def close(self):
        self.processes.close()

    def serve(self, name, port, storage="", more=""):
        path = f"{self.folder}/{name}"
        with open(f"{path}.conf", "w") as file:
            file.write(f'server_name: {name}\nlisten: 127.0.0.1:{port}\njetstream {{ store_dir: "{path}"\n{storage} }}\n{more}')
        with open(f"{path}.log", "w") as log:
            self.processes.callback(end, subprocess.Popen(["nats-server", "-c", f"{path}.conf"], stderr=log))
        wait_until(lambda: "Server is ready" in run(f"cat {path}.log"), name)
        return f"nats://127.0.0.1:{port}"

    # One server, with no replica to wait for.

    @cached_property
    def client(self):
        return "nats_bench_client " + self.serve("single", *free_ports(1), "sync_interval: always" if self.can_sync else "")

    def fill(self, client, source):
        seconds = self.watch.once(f"{client} put", source)
        expect("the stream's messages", self.inputs.count, run(f"{client} count"))
        return seconds

    def repeat_put(self, client):
        seconds = self.watch.typical([f"{client} put-one {self.inputs.body}"] * self.inputs.REPEATS)
        expect("the stream's messages", self.inputs.REPEATS, run(f"{client} count"))
        return seconds

    def put_one(self):
        run(f"{self.client} create 1")
        return self.repeat_put(self.client)

    def put_all(self):
        run(f"{self.client} create 1")
        return self.fill(self.client, self.inputs.lines)

    def get_all(self):
        self.put_all()
        run(f"{self.client} consume")
        seconds = self.watch.once(f"{self.client} get {self.inputs.count}", stdout=self.inputs.output)
        expect_same_file(self.inputs.lines, self.inputs.output)
        return seconds

    # Three servers.

    @cached_property
    def cluster(self):
        """Each server's URL, by its name."""
        ports = free_ports(6)
        routes = ", ".join(f"nats://127.0.0.1:{port}" for port in ports[3:])
        urls = {f"n{index}": self.serve(f"n{index}", ports[index], more=(
            f"cluster {{ name: bench, listen: 127.0.0.1:{ports[3 + index]}, routes: [{routes}] }}")) for index in range(3)}
        create = ["nats_bench_client", urls["n0"], "create", "3"]
        wait_until(lambda: subprocess.run(create, capture_output=True).returncode == 0, "the cluster")
        return urls

    def client_of_leader(self):
        """Its best case: a new stream of three replicas, and a client on the server that leads it."""
        return "nats_bench_client " + self.cluster[run(f"nats_bench_client {self.cluster['n0']} create 3")]

    def publish_all(self):
        seconds = self.fill(self.client_of_leader(), self.inputs.lines)
        self.client_of_leader()  # Deletes the messages, so that the servers are idle for the next job.
        return seconds

    def publish_one(self):
        return self.repeat_put(self.client_of_leader())

    def enter(self, manager):
        os.environ["QM_HOME"] = f"{self.folder}/home-{manager}"

    @contextlib.contextmanager
    def relayed(self):
        """Managers A and B in homes of their own, with a channel that has carried a message through their relays."""
        keys = {}
        for manager in "AB":
            self.enter(manager)
            shutil.rmtree(os.environ["QM_HOME"], ignore_errors=True)
            run(f"crtmqm {manager}")
            keys[manager] = run(f"qmchannel key -m {manager}")
        with contextlib.ExitStack() as relays, open(f"{self.folder}/relays.log", "w") as log:
            for manager, other in ("BA", "AB"):
                self.enter(manager)
                run(f"qmchannel trust {other} {keys[other]} -m {manager}")
                mqsc(manager, f"DEFINE QLOCAL(Q) {DEEP}", "DEFINE QLOCAL(FIRST)", f"DEFINE QLOCAL({other}) USAGE(XMITQ) {DEEP}",
                     "DEFINE CHANNEL(A.B) CHLTYPE(RCVR)" if manager == "B" else
                     "DEFINE CHANNEL(A.B) CHLTYPE(SDR) CONNAME('B') XMITQ(B)\nSTART CHANNEL(A.B)")
                command = ["qmrelay", "--follow", "--server", ",".join(self.cluster.values())]
                relays.callback(end, subprocess.Popen(command, stderr=log))
                wait_until(lambda: "Relay: RUNNING" in run(f"qmchannel status -m {manager}"), "a relay")
            run("qmput FIRST@B A --body x --confirm 60s")
            yield

    def relay_all(self):
        """From the start of the put until B has committed every message, and A knows it."""
        with self.relayed():
            seconds = self.watch.once("qmput Q@B A --confirm 10m", self.inputs.lines)
            expect("what is unacknowledged", 0, depth("B", "A"))
            self.enter("B")
            self.watch.spawn("qmbrowse Q B --bodies", stdout=self.inputs.output)
        expect_same_file(self.inputs.lines, self.inputs.output)
        return seconds

    def relay_one(self):
        """The median delay from the start of a put until a get that was waiting on the other manager prints it."""
        with self.relayed(), contextlib.ExitStack() as stack:
            self.enter("B")
            getter = subprocess.Popen("qmget Q B --follow".split(), stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            stack.callback(end, getter)
            self.enter("A")
            delays = []
            for _ in range(self.inputs.REPEATS):
                time.sleep(0.05)  # For the last one's acknowledgement.
                start = time.perf_counter()
                putter = subprocess.Popen(["qmput", "Q@B", "A", "--body", self.inputs.body])
                ready, _, _ = select.select([getter.stdout], [], [], 60)
                delays.append(time.perf_counter() - start)
                expect("the message", self.inputs.body, ready and getter.stdout.readline().decode().strip())
                expect("the exit status of qmput", 0, putter.wait())
        return statistics.median(delays)
