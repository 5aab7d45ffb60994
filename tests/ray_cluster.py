"""A one-node Ray cluster on loopback. Run as a script, this file is the head."""

import os
import shutil
import subprocess
import sys
import tempfile

import pytest

LOOPBACK_ONLY = {"RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER": "0", "RAY_USAGE_STATS_ENABLED": "0"}


@pytest.fixture(scope="session")
def ray_address():
    # Not under pytest's folder, whose path is too long for Ray's sockets.
    folder = tempfile.mkdtemp(prefix="ray-", dir="/tmp")
    with pytest.MonkeyPatch.context() as patch:
        for name, value in LOOPBACK_ONLY.items():
            patch.setenv(name, value)
        command = [sys.executable, __file__, folder]
        with subprocess.Popen(command, cwd=folder, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as head:
            address = head.stdout.readline().strip()
            assert address.startswith("127.0.0.1:"), "the Ray head did not start on loopback"
            yield address
            head.communicate(timeout=60)
    shutil.rmtree(folder, ignore_errors=True)


def serve_until_input_ends(folder):
    assert LOOPBACK_ONLY.items() <= os.environ.items()
    import ray
    from ray._private.node import Node

    # Even with usage statistics and the dashboard off, this process would ask cloud metadata services where it is.
    assert callable(Node.start_api_server)
    Node.start_api_server = lambda *_, **__: None
    context = ray.init(
        "local", num_cpus=2, num_gpus=0, object_store_memory=100_000_000, include_dashboard=False,
        log_to_driver=False, logging_level="error", _temp_dir=folder,
    )  # fmt: skip
    print(context.address_info["gcs_address"], flush=True)
    sys.stdin.read()
    ray.shutdown()


if __name__ == "__main__":
    serve_until_input_ends(sys.argv[1])
