from itertools import pairwise

from hypothesis import given, settings
from hypothesis import strategies as st

from finrag.filings.model import PageTable, Paragraph, Section, Topic
from finrag.index import chunk_filing
from finrag.index.terms import terms
from finrag_core.finance.vocabulary import Statement
from tests.index.invented import filing, prose, table

SENTENCES = " ".join(f"Branch number {n} took deposits." for n in range(40))


def test_chunks_stop_at_pages_and_sections():
    chunks = chunk_filing(filing("a", prose("One.", "Two.", item="7"), prose("Three.", first=1, item="7A")), 200, 20)
    assert [(c.text, c.page_index, c.item) for c in chunks] == [("One.", 0, "7"), ("Two.", 1, "7"), ("Three.", 1, "7A")]


def test_long_text_is_cut_at_sentences_with_overlap():
    chunks = chunk_filing(filing("a", prose(SENTENCES)), 300, 60)
    assert all(c.text.startswith("Branch") and c.text.endswith(".") for c in chunks)
    assert all(0 < before.end - after.start <= 60 for before, after in pairwise(chunks))


@settings(deadline=None, max_examples=60)
@given(st.lists(st.text("ab .\n", min_size=1, max_size=900).filter(str.strip), min_size=1), st.integers(0, 100))
def test_ranges_hold_their_text_and_lose_none(pages, overlap):
    whole = "\n\n".join(page.strip() for page in pages)
    chunks = chunk_filing(filing("a", prose(*pages)), 200, overlap)
    assert all(whole[c.start : c.end] == c.text and len(c.text) <= 200 for c in chunks)
    assert not any(whole[before.end : after.start].strip() for before, after in pairwise(chunks))
    assert (chunks[0].start, chunks[-1].end) == (0, len(whole))
    assert len({c.id for c in chunks}) == len(chunks)


def test_a_split_table_repeats_title_scale_and_header():
    block = PageTable(3, table("Loans by county", [f"County {n}" for n in range(40)]))
    chunks = chunk_filing(filing("a", Section("Loans", Topic.NOTES, (block,))), 200, 20)
    assert len(chunks) > 1
    assert all(c.text.startswith("Loans by county\n(in millions)\n|  | 2025 | 2024 |") for c in chunks)
    assert sum(c.text.count("| County ") for c in chunks) == 40

    statement = Section("Income", Topic.STATEMENTS, (block,), statement=Statement.INCOME)
    assert len(chunk_filing(filing("a", statement), 200, 20)) == 1


def test_a_chunk_knows_the_heading_above_it():
    blocks = (Paragraph(0, "Liquidity", heading=True), Paragraph(0, "It is ample."), Paragraph(1, "It will last."))
    assert [c.heading for c in chunk_filing(filing("a", Section("MD&A", Topic.MDA, blocks)), 200, 0)] == [
        "Liquidity"
    ] * 2


def test_ids_are_stable_and_differ_between_filings():
    ids = [[c.id for c in chunk_filing(filing(name, prose(SENTENCES)), 300, 60)] for name in "aab"]
    assert ids[0] == ids[1]
    assert not set(ids[0]) & set(ids[2])


def test_spellings_of_one_word_meet():
    assert terms("FY2018: 1,577.5 of Nestlé’s ﬁnal R&D acquisitions") == terms(
        "FY 2018 1577.5 nestle final r&d acquisition"
    )
