"""The embedded Phoenix server, on loopback and with telemetry off."""

import os
import shutil
import signal
import socket
from contextlib import suppress

from finrag.services.environment import SERVER_FILES, server_python
from finrag.services.server import Server
from finrag.settings import Settings

HOST = "127.0.0.1"
USUAL_PORT = 6006
USUAL_GRPC_PORT = 4317

_OPTIONS = {
    "PHOENIX_HOST": HOST,
    "PHOENIX_TELEMETRY_ENABLED": "false",
    "PHOENIX_ALLOW_EXTERNAL_RESOURCES": "false",
    "PHOENIX_DISABLE_AGENT_ASSISTANT": "true",
    "PHOENIX_ENABLE_MCP_SERVER": "false",
    "PHOENIX_LOGGING_LEVEL": "warning",
}
# Nothing else is passed on: the user's keys, and settings meant for another Phoenix, stay out of this one.
_INHERITED = ("PATH", "HOME", "TMPDIR", "TZ", "LANG", "LD_LIBRARY_PATH")


class EmbeddedPhoenix(Server):
    name = "Phoenix"
    stop_signal = signal.SIGTERM

    def __init__(self, settings: Settings) -> None:
        super().__init__(settings)
        # The server writes its pid and port here once it serves, and removes the file when told to stop.
        self._ready_file = self.folder / "ready"
        self._port_file = self.folder / "port"
        # Stands from before the data folder is made until the server first serves, and removes it.
        self._unused_file = self.folder / "unused"

    def url(self) -> str | None:
        with suppress(FileNotFoundError, ValueError):
            pid, port = map(int, self._ready_file.read_text().split())
            if (process := self.find()) and process.pid == pid:
                return f"http://{HOST}:{port}"
        return None

    def _launch(self) -> None:
        python = server_python(self.settings.cache)
        self._ready_file.unlink(missing_ok=True)
        # The server is handed an open socket: it takes seconds to load, in which another home could take the port.
        with self._listen() as listener:
            port = listener.getsockname()[1]
            self._port_file.write_text(str(port))
            environment = {name: os.environ[name] for name in _INHERITED if name in os.environ} | _OPTIONS
            environment |= {
                "PHOENIX_PORT": str(port),
                "PHOENIX_GRPC_PORT": str(USUAL_GRPC_PORT if port == USUAL_PORT else 0),
                # Relative, since Phoenix pastes these into URLs unquoted.
                "PHOENIX_WORKING_DIR": "data",
                "PHOENIX_SQL_DATABASE_URL": "sqlite:///data/phoenix.db",
            }
            self._prepare_data()
            arguments = [str(listener.fileno()), self._ready_file.name, self._unused_file.name, f"--tag={self.tag}"]
            self._spawn(
                [python, "-I", SERVER_FILES / "serve.py", *arguments],
                cwd=self.folder, env=environment, pass_fds=[listener.fileno()],
            )  # fmt: skip

    def _prepare_data(self) -> None:
        """A first start that was cut short, as by a full disk, leaves half a schema on which Phoenix never starts."""
        data = self.folder / "data"
        if self._unused_file.exists() or not data.exists():
            self._unused_file.touch()
            shutil.rmtree(data, ignore_errors=True)
            data.mkdir()

    def _listen(self) -> socket.socket:
        """Take the usual port, else the last one, so that old links still work, else any."""
        ports = [USUAL_PORT]
        with suppress(FileNotFoundError, ValueError):
            ports.append(int(self._port_file.read_text()))
        for port in ports:
            with suppress(OSError):
                return socket.create_server((HOST, port))
        return socket.create_server((HOST, 0))
