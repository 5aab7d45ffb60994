import pytest

from finrag.benchmarks.speed import comparison
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.benchmarks.speed.parts import library, query


def test_a_query_is_compared_with_stock_and_with_fewer_filings(dense_index, tmp_path, monkeypatch):
    for name, value in {"FEW": 1, "MANY": 2}.items():
        monkeypatch.setattr(query, name, value)
    monkeypatch.setattr(comparison, "ROUNDS", 1)
    stock, growth = query.measure(Inputs([], dense_index.settings, tmp_path, 1))
    assert "LlamaIndex" in stock.baseline_name
    assert stock.ours == growth.ours
    assert min(stock.ours, stock.baseline, growth.baseline) > 0


def test_it_is_skipped_without_an_embedder(settings, tmp_path):
    with pytest.raises(MissingInputError, match="needs an embedder"):
        list(query.measure(Inputs([], settings, tmp_path, 1)))


def test_a_large_library_is_compared_with_a_small_one(settings, tmp_path, monkeypatch, caplog):
    for name, value in {"FEW": 8, "MANY": 12}.items():
        monkeypatch.setattr(library, name, value)
    monkeypatch.setattr(comparison, "ROUNDS", 1)
    with caplog.at_level("INFO"):
        found = list(library.measure(Inputs([], settings.model_copy(update={"workers": 1}), tmp_path, 1)))
    assert [one.unit for one in found if one.ratio > 0] == ["ms each", "ms", "s", "peak MB"]
    assert "had the highest revenue" in caplog.text
