"""The Phoenix server's own Python environment, since its requirements conflict with LlamaIndex's."""

import hashlib
import logging
import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from filelock import FileLock
from uv import find_uv_bin

from finrag.errors import ServiceError
from finrag.services.server import last_words

SERVER_FILES = Path(__file__).with_name("phoenix_server")
REQUIREMENTS = SERVER_FILES / "requirements.txt"

log = logging.getLogger(__name__)


def server_python(cache: Path, requirements: Path = REQUIREMENTS) -> Path:
    """The environment's interpreter. It is built once for each list of requirements and each Python."""
    key = hashlib.sha256(requirements.read_bytes() + os.fsencode(sys.base_prefix) + sys.version.encode())
    environment = cache / "phoenix" / key.hexdigest()[:16]
    python = environment / "bin" / "python"
    if not python.exists():
        environment.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(environment.parent / "build.lock"):
            if not python.exists():
                _build(environment, requirements)
    return python


def _build(environment: Path, requirements: Path) -> None:
    log.info("Installing the Phoenix server into %s. This happens once, and takes about a minute.", environment)
    for leftover in (environment, *environment.parent.glob("draft-*")):
        shutil.rmtree(leftover, ignore_errors=True)
    with tempfile.TemporaryDirectory(prefix="draft-", dir=environment.parent) as folder:
        draft = Path(folder)
        _uv(draft, "venv", "--relocatable", "--python", sys.executable, "new")
        _uv(draft, "pip", "install", "--python", "new", "--no-deps", "--compile-bytecode", "-r", str(requirements))
        (draft / "new").rename(environment)


def _uv(folder: Path, *arguments: str) -> None:
    variables = dict(os.environ)
    if (mirror := variables.get("PIP_INDEX_URL")) and "UV_INDEX_URL" not in variables:
        variables.setdefault("UV_DEFAULT_INDEX", mirror)
    done = subprocess.run(
        [find_uv_bin(), "--quiet", "--color=never", *arguments],
        cwd=folder, env=variables, stdin=subprocess.DEVNULL, capture_output=True, check=False,
    )  # fmt: skip
    if done.returncode:
        raise ServiceError(
            f"Cannot install the Phoenix server: {last_words(done.stderr.decode(errors='replace'))}. "
            "Its first start needs a package index and 1 GB of disk; or set PHOENIX_COLLECTOR_ENDPOINT to your own."
        )
