import itertools
import os
import signal
import subprocess
import sys
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest

from finrag.engine.retrieval import FilingRetriever
from finrag.engine.routing import Router
from finrag.errors import ServiceError
from finrag.index import FilingIndex
from finrag.ingest import ingest, parse_task
from finrag.parallel import parallel_map
from tests.ingest import killed_ingest
from tests.ingest.made_up import report, write


@pytest.fixture
def dense(settings, ollama, tmp_path):
    return settings.model_copy(update={"embed": "ollama:any", "ollama_url": ollama.url, "cache": tmp_path / "cache"})


def contents(settings):
    """Each filing's chunks, and whether it has its vectors."""
    with FilingIndex(settings) as index:
        found = {}
        for filing in index.filings():
            with index.scope([filing.document]) as scope:
                found[filing.document] = list(scope.fetch(range(scope.size)).values())
        return found, not index.count_missing() and all(filing.embedded for filing in index.filings())


def test_kill_9_at_any_write_leaves_whole_filings_and_a_rerun_finishes(run, dense, tmp_path):
    def fresh(name):
        settings = dense.model_copy(update={"collection": f"{dense.collection}-{name}"})
        run(tmp_path / "old", settings=settings)
        return settings

    write(tmp_path / "old" / "a.htm", report(year=2024))
    write(tmp_path / "old" / "b.htm", report())
    write(tmp_path / "new" / "a.htm", report(year=2024, income="4,377"))
    write(tmp_path / "new" / "b-amended.htm", report(amendment=1))
    undisturbed = fresh("undisturbed")
    old, _ = contents(undisturbed)
    run(tmp_path / "new", settings=undisturbed)
    new, _ = contents(undisturbed)

    names = ("home", "cache", "embed", "ollama_url")
    environment = os.environ | {f"FINRAG_{name.upper()}": str(getattr(dense, name)) for name in names}
    command = [sys.executable, killed_ingest.__file__, tmp_path / "new"]
    with subprocess.Popen(command, env=environment, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as victim:
        for write_number in itertools.count(1):
            settings = fresh(write_number)
            print(settings.collection, write_number, file=victim.stdin, flush=True)
            if (exit_code := int(victim.stdout.readline())) != -signal.SIGKILL:
                break
            assert contents(settings)[0] in (old, old | {"a.htm": new["a.htm"]}, new)
            run(tmp_path / "new", settings=settings)
            assert contents(settings) == (new, True)
    assert exit_code == 0
    assert write_number > 4, "two filings, and the vectors of each"


def test_a_missing_model_keeps_the_text_and_a_rerun_adds_the_vectors(run, dense, ollama, tmp_path):
    path = write(tmp_path / "a.htm", report())
    ollama.fails_after = 0
    with pytest.raises(ServiceError, match="ollama pull any"):
        run(path, settings=dense)
    stored, embedded = contents(dense)
    assert (list(stored), embedded) == (["a.htm"], False)
    ollama.fails_after = None
    assert run(path, settings=dense) == [("a.htm", "unchanged")]
    assert contents(dense) == (stored, True)


def test_two_ingests_at_once_store_one_of_two_twins(run, index, monkeypatch, tmp_path):
    both_parsed, prepare = threading.Barrier(2, timeout=60), parse_task.prepare_filing
    monkeypatch.setattr(parse_task, "prepare_filing", lambda *given: (prepare(*given), both_parsed.wait())[0])
    with ThreadPoolExecutor() as threads:
        list(threads.map(run, [write(tmp_path / name, report()) for name in ("a.htm", "b.pdf")]))
    assert len(index.filings()) == 1


def test_twenty_readers_during_an_ingest_each_see_one_whole_version(run, index, settings, tmp_path):
    path = write(tmp_path / "a.htm", report(income="1,000"))
    run(path)
    router, retriever = Router(index, settings), FilingRetriever(index, settings)
    question = "What was Harbor Quill Bancorp's net interest income in 2025?"

    def figures_seen(_):
        return sum(passage.text.count("income was $") for passage in retriever.search(question, router.route(question)))

    with ThreadPoolExecutor(20) as threads:
        for version in range(1, 4):
            seen = threads.map(figures_seen, range(20))
            assert run(write(path, report(income=f"1,00{version}"))) == [("a.htm", "replaced")]
            assert list(seen) == [1] * 20


def test_ray_stores_the_same_without_the_files_and_despite_a_killed_worker(
    settings,
    ray_address,
    monkeypatch,
    tmp_path,
):
    paths = [write(tmp_path / name, report(year=2023 + n)) for n, name in enumerate(("a.htm", "b.pdf", "c.htm"))]
    list(ingest(paths, settings))
    died = tmp_path / "died"

    def on_a_shaky_machine(parse, jobs, **options):
        def work(job):
            job.source.path.unlink(missing_ok=True)
            if job.source.name == "b.pdf" and not died.exists():
                died.touch()
                os.kill(os.getpid(), signal.SIGKILL)
            return parse(job)

        return parallel_map(work, jobs, **options)

    monkeypatch.setattr(parse_task, "parallel_map", on_a_shaky_machine)
    on_ray = settings.model_copy(update={"ray": ray_address, "collection": f"{settings.collection}-ray"})
    assert [outcome.status for outcome in ingest(paths, on_ray)] == ["ingested"] * 3
    assert died.exists()
    assert contents(on_ray)[0] == contents(settings)[0]
