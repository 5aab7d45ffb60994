import pytest

from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.benchmarks.speed.parts import query


def test_a_query_is_compared_with_stock_and_with_fewer_filings(dense_index, tmp_path, monkeypatch):
    for name, value in {"FEW": 1, "MANY": 2, "ROUNDS": 1}.items():
        monkeypatch.setattr(query, name, value)
    stock, growth = query.measure(Inputs([], dense_index.settings, tmp_path, 1))
    assert "LlamaIndex" in stock.baseline_name
    assert stock.ours == growth.ours
    assert min(stock.ours, stock.baseline, growth.baseline) > 0


def test_it_is_skipped_without_an_embedder(settings, tmp_path):
    with pytest.raises(MissingInputError, match="needs an embedder"):
        list(query.measure(Inputs([], settings, tmp_path, 1)))
