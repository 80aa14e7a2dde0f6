"""A slow link on loopback. Usage: slow_link.py PORT SERVER_PORT BITS_PER_SECOND [OLD NEW]

Each connection has that rate in each direction. What clients send is copied to standard output. In what the
server sends, OLD becomes NEW, which must be as long.
"""

import contextlib
import os
import socket
import sys
import threading
import time
from collections.abc import Callable


def carry(source: socket.socket, target: socket.socket, rate: int, treat: Callable[[bytes], bytes]) -> None:
    with contextlib.suppress(OSError):
        while data := source.recv(4096):
            time.sleep(len(data) * 8 / rate)
            target.sendall(treat(data))
    with contextlib.suppress(OSError):
        target.shutdown(socket.SHUT_RDWR)


def record(data: bytes) -> bytes:
    os.write(sys.stdout.fileno(), data)
    return data


def main() -> None:
    port, server_port, rate = map(int, sys.argv[1:4])
    old, new = map(str.encode, sys.argv[4:] or ["", ""])
    listener = socket.create_server(("127.0.0.1", port))
    print("listening", file=sys.stderr, flush=True)
    while True:
        client, _ = listener.accept()
        server = socket.create_connection(("127.0.0.1", server_port))
        for way in (client, server, rate, record), (server, client, rate, lambda data: data.replace(old, new)):
            threading.Thread(target=carry, args=way, daemon=True).start()


if __name__ == "__main__":
    main()
