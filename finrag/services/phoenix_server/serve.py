"""Runs `phoenix serve` in the server's own environment, where finrag is not installed.

Usage: serve.py SOCKET_FD READY_FILE UNUSED_FILE --tag=TAG

It changes three things for which the pinned Phoenix has no setting: HTTP is served on an inherited socket,
gRPC stays on loopback, and a shutdown stores every accepted span, not just five seconds' worth.
"""

import functools
import os
import socket
import sys
from pathlib import Path
from typing import Any

import grpc
import uvicorn
from phoenix.server import app, main
from phoenix.server.cli.commands import serve

DRAIN_SECONDS = 600
OPEN_REQUEST_SECONDS = 30


def serve_on(listener: socket.socket, ready_file: Path, unused_file: Path) -> None:
    class Server(uvicorn.Server):
        async def startup(self, sockets: object = None) -> None:
            await super().startup([listener])
            if self.started:
                unused_file.unlink(missing_ok=True)
                ready_file.write_text(f"{os.getpid()} {listener.getsockname()[1]}")

        async def shutdown(self, sockets: object = None) -> None:
            ready_file.unlink(missing_ok=True)
            self.config.timeout_graceful_shutdown = OPEN_REQUEST_SECONDS
            await super().shutdown([listener])

    serve.Server = Server


def keep_grpc_on(host: str) -> None:
    create_server = grpc.aio.server

    def create_local_server(*arguments: Any, **options: Any) -> Any:
        server = create_server(*arguments, **options)
        add_port = server.add_insecure_port

        def add_local_port(address: str) -> Any:
            try:
                return add_port(f"{host}:{address.rpartition(':')[2]}")
            except RuntimeError:
                return add_port(f"{host}:0")

        server.add_insecure_port = add_local_port
        return server

    grpc.aio.server = create_local_server


if __name__ == "__main__":
    inherited = socket.socket(fileno=int(sys.argv[1]))
    inherited.set_inheritable(False)
    serve_on(inherited, Path(sys.argv[2]), Path(sys.argv[3]))
    keep_grpc_on(inherited.getsockname()[0])
    app.BulkInserter = functools.partial(app.BulkInserter, shutdown_drain_sec=DRAIN_SECONDS)
    sys.argv[1:] = ["serve"]
    main.main()
