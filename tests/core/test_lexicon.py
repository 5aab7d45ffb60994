"""Every word list and pattern against its own examples."""

import pytest

from finrag_core import lexicon


@pytest.mark.parametrize("name", lexicon.entries())
def test_an_entry_matches_its_examples_and_no_counterexample(name):
    entry, pattern = lexicon.entries()[name], lexicon.pattern(name)
    matches = pattern.fullmatch if entry.whole else pattern.search
    assert entry.yes
    assert entry.no
    assert bool(entry.words or entry.groups) != bool(entry.pattern)
    assert [text for text in entry.yes if not matches(text)] == []
    assert [text for text in entry.no if matches(text)] == []
