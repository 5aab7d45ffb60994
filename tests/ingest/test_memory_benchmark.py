from finrag.benchmarks.speed.inputs import Inputs
from finrag.benchmarks.speed.parts import ingest_memory
from finrag.index import FilingIndex
from tests.ingest.made_up import report, write


def test_every_copy_is_really_stored_and_then_removed(settings, tmp_path, monkeypatch):
    counts, keep_only = [], FilingIndex.keep_only

    def counting(index, names):
        before = len(index.filings())
        keep_only(index, names)
        counts.append((before, len(index.filings())))

    monkeypatch.setattr(FilingIndex, "keep_only", counting)
    monkeypatch.setattr(ingest_memory, "FEW", 1)
    monkeypatch.setattr(ingest_memory, "WORKERS", 1)
    [result] = ingest_memory.measure(Inputs([write(tmp_path / "a.htm", report())], settings, tmp_path, 1))
    assert counts == [(1, 0), (10, 0)]
    assert min(result.ours, result.baseline) > 20
