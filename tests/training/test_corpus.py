"""Every batch of labelled pairs is well formed. The checker is not run, and a failure shows only ids."""

import re

import pytest

from finrag.files.bundled import bundled
from finrag.training.labelled_pairs import DIGEST_LENGTH, read_rows

BATCHES = sorted(path for path in (bundled("datasets") / "pairs").iterdir() if path.is_dir())
PAGE_POINTER = {"id", "file", "page", "reader", "lines", "digest"}
ROW_POINTER = {"id", "file", "row", "digest"}

pytestmark = pytest.mark.parametrize("batch", BATCHES, ids=lambda batch: batch.name)


def failing(path, holds):
    return [row["id"] for row in read_rows(path) if not holds(row)]


@pytest.mark.parametrize("name", ["pairs.jsonl", "passages.jsonl"])
def test_ids_are_distinct(batch, name):
    ids = [row["id"] for row in read_rows(batch / name)]
    assert len(set(ids)) == len(ids) > 0


def test_each_pair_names_passages_that_exist(batch):
    known = {row["id"] for row in read_rows(batch / "passages.jsonl")}
    assert failing(batch / "pairs.jsonl", lambda pair: pair["passages"] and set(pair["passages"]) <= known) == []


def test_each_pair_is_filled_in_and_its_twins_differ(batch):
    def holds(pair):
        is_filled = all(pair[field].strip() for field in ("kind", "question", "sound", "faulty", "fault"))
        return is_filled and pair["sound"].split() != pair["faulty"].split()

    assert failing(batch / "pairs.jsonl", holds) == []


def test_the_wrong_words_lie_in_the_faulty_twin(batch):
    assert (
        failing(batch / "pairs.jsonl", lambda pair: 0 <= pair["wrong"][0] < pair["wrong"][1] <= len(pair["faulty"]))
        == []
    )


def test_a_passage_is_text_or_a_pointer_that_holds_none(batch):
    def holds(passage):
        if "file" not in passage:
            return passage["text"].strip()
        is_a_digest = re.fullmatch(f"[0-9a-f]{{{DIGEST_LENGTH}}}", passage["digest"])
        return is_a_digest and passage.keys() in (PAGE_POINTER, ROW_POINTER)

    assert failing(batch / "passages.jsonl", holds) == []
