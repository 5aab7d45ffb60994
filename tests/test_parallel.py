import itertools
import os
import signal
import socket
import subprocess
import sys
import threading
import time
from pathlib import Path

import psutil
import pytest

from finrag.errors import InputError, ServiceError
from finrag.parallel import Pool, WorkerCrashError, parallel_map
from finrag.parallel.pool import ITEMS_AHEAD
from finrag.services.server import has_ended, wait_until


@pytest.fixture(scope="module", params=["processes", "ray"])
def pool(request):
    def initializer():
        os.environ["INITIALIZED"] = os.environ.get("INITIALIZED", "") + "once"

    ray = request.getfixturevalue("ray_address") if request.param == "ray" else None
    with Pool(workers=2, ray=ray, initializer=initializer) as pool:
        yield pool


def test_results_keep_the_order_of_the_items(pool):
    def square(number):
        print("chatter must not disturb the results")
        time.sleep(0.2 if number == 0 else 0)
        return number * number

    assert list(pool.map(square, range(20))) == [number * number for number in range(20)]


def test_each_worker_is_initialized_once_across_maps(pool):
    for _ in range(2):
        assert set(pool.map(lambda _: os.environ["INITIALIZED"], range(6))) == {"once"}


def test_an_endless_input_is_read_only_a_little_ahead(pool):
    numbers = itertools.count()
    assert list(itertools.islice(pool.map(abs, numbers), 3)) == [0, 1, 2]
    assert next(numbers) <= 3 + 2 * ITEMS_AHEAD


def test_an_exception_arrives_in_its_turn_and_as_itself(pool):
    def refuse_two(number):
        if number == 2:
            raise InputError("two is bad")
        return number

    results = pool.map(refuse_two, range(5))
    assert [next(results), next(results)] == [0, 1]
    with pytest.raises(InputError) as caught:
        next(results)
    assert str(caught.value) == "two is bad"


def test_an_exception_that_cannot_be_pickled_keeps_its_message(pool):
    def fail(_):
        raise ValueError("held", threading.Lock())

    with pytest.raises(RuntimeError, match=r"ValueError.*held"):
        list(pool.map(fail, [1]))


def test_a_killed_worker_changes_no_result(pool, tmp_path):
    def die_once(number):
        if number == 3 and not (tmp_path / "died").exists():
            (tmp_path / "died").touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return -number

    assert list(pool.map(die_once, range(8))) == [-number for number in range(8)]
    assert (tmp_path / "died").exists()


def test_an_item_that_always_kills_its_worker_fails_alone(pool):
    def die_on_two(number):
        return os.kill(os.getpid(), signal.SIGKILL) if number == 2 else number

    results = pool.map(die_on_two, range(6), on_crash=lambda number, error: f"{number} crashed")
    assert list(results) == [0, 1, "2 crashed", 3, 4, 5]


def test_a_crash_is_raised_unless_handled():
    with pytest.raises(WorkerCrashError, match="exit code 7"):
        list(parallel_map(os._exit, [7], workers=1))


def test_workers_end_with_a_killed_caller_whose_script_has_no_main_guard(tmp_path):
    script = tmp_path / "script.py"
    script.write_text(
        "import os, time\n"
        "from finrag.parallel import parallel_map\n"
        "for pid in parallel_map(lambda seconds: time.sleep(seconds) or os.getpid(), [0, 600], workers=1):\n"
        "    print(pid, flush=True)\n"
    )
    with subprocess.Popen([sys.executable, script], stdout=subprocess.PIPE) as caller:
        worker = psutil.Process(int(caller.stdout.readline()))
        caller.kill()
    assert wait_until(lambda: has_ended(worker), 30)


def test_the_test_cluster_listens_on_loopback_only(ray_address):
    script = str(Path(__file__).with_name("ray_cluster.py"))
    head = next(child for child in psutil.Process().children() if not has_ended(child) and script in child.cmdline())
    addresses = {
        connection.laddr.ip.removeprefix("::ffff:")
        for process in (head, *head.children(recursive=True))
        if not has_ended(process)
        for connection in process.net_connections("tcp")
        if connection.status == psutil.CONN_LISTEN
    }
    assert addresses == {"127.0.0.1"}


def test_a_cluster_that_is_down_is_one_line():
    with socket.socket() as unserved:
        unserved.bind(("127.0.0.1", 0))
        code = f"from finrag.parallel import Pool; Pool(ray='127.0.0.1:{unserved.getsockname()[1]}')"
        done = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=False)
    assert f"{ServiceError.__name__}: Cannot reach Ray at 127.0.0.1:" in done.stderr.splitlines()[-1]
