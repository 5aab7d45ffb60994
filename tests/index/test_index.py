import asyncio
from dataclasses import replace

import pytest
from llama_index.core.vector_stores.types import MetadataFilter, MetadataFilters, VectorStoreQuery

from finrag.errors import InputError, ServiceError
from finrag.index import FilingIndex, fingerprint, prepare_filing
from tests.index.invented import annual, filing, prose, store


def reopened(index, **changes):
    return FilingIndex(index.settings.model_copy(update=changes))


def where(key, value, operator="=="):
    return MetadataFilters(filters=[MetadataFilter(key=key, value=value, operator=operator)])


def texts(index, filters=None):
    return [node.text for node in index.vector_store.get_nodes(filters=filters)]


def test_a_filing_comes_back_as_stored_and_stays_in_its_collection(index):
    metadata = annual("O'Dell Trust", 2025, aliases=("O'Dell",), cik="0000063908")
    text = "Tab\there, back\\slash \\N and 100% :b"
    [stored] = store(index, filing("a.pdf", prose(text), metadata=metadata))
    assert index.filings() == [stored]
    assert (stored.document, stored.metadata, stored.chunks) == ("a.pdf", metadata, 1)
    assert texts(index) == [text]
    with reopened(index, collection=index.settings.collection + "'; --") as other:
        assert other.filings() == texts(other) == []


def test_another_process_sees_replacement_and_removal(index):
    with reopened(index) as reader:
        store(index, filing("a.pdf", prose("Old.")), filing("a.htm", prose("Twin.")))
        assert len(reader.filings()) == 2
        index.replace(prepare_filing(filing("a.pdf", prose("New.")), 200, 0), instead_of=["a.htm"])
        assert (len(reader.filings()), texts(reader)) == (1, ["New."])
        assert [index.remove("a.pdf"), index.remove("a.pdf")] == [True, False]
        assert reader.filings() == []


def test_a_failed_replacement_keeps_the_old_filing(index):
    store(index, filing("a.pdf", prose("Old.")))
    prepared = prepare_filing(filing("a.pdf", prose("New.")), 200, 0)
    with pytest.raises(ServiceError, match="Postgres failed"):
        index.replace(replace(prepared, postings={"\0": b""}))
    assert texts(index) == ["Old."]


def test_an_open_search_does_not_see_a_replacement(index):
    store(index, filing("a.pdf", prose("Old.")))
    with index.scope() as scope:
        store(index, filing("a.pdf", prose("New.")))
        assert list(scope.places(["old", "new"])) == ["old"]
        assert scope.fetch([0])[0].text == "Old."


def test_the_fingerprint_follows_all_that_shapes_the_chunks(settings):
    same = {fingerprint("1", settings), fingerprint("1", settings.model_copy(update={"top_k": 3}), {})}
    others = {
        fingerprint("2", settings),
        fingerprint("1", settings, {"issuer": "Other"}),
        fingerprint("1", settings.model_copy(update={"chunk_size": 900})),
    }
    assert (len(same), len(same | others)) == (1, 4)


@pytest.mark.parametrize(
    ("filters", "expected"),
    [
        (where("issuer", "O'Dell Trust"), ["Seven  nil.", "Seven A."]),
        (where("item", "7"), ["Seven  nil."]),
        (where("item", ["7A"], "in"), ["Seven A."]),
        (where("item", [], "in"), []),
        (where("issuer", "x' OR '1'='1"), []),
        (where("x' OR '1'='1", " :b\0"), []),
        (where("issuer", "Infinity"), ["Other."]),
        (where("form", "10"), []),
        (where("fiscal_year", 2025, "<"), ["Other."]),
        (where("aliases", "Inf", "contains"), ["Other."]),
        (where("issuer", "%", "text_match"), []),
        (where("item", None, "is_empty"), ["Other."]),
    ],
)
def test_filters_match_exactly(index, filters, expected):
    sections = prose("Seven \0nil.", item="7"), prose("Seven A.", item="7A")
    store(index, filing("a", *sections, metadata=annual("O'Dell Trust", 2025)))
    store(index, filing("b", prose("Other."), metadata=annual("Infinity", 2024, aliases=("Inf",))))
    assert texts(index, filters) == expected


def test_the_store_cannot_empty_the_table(index):
    store(index, filing("a", prose("Kept.")))
    with pytest.raises(InputError, match="only reads"):
        index.vector_store.delete_nodes(filters=MetadataFilters(filters=[]))
    assert texts(index) == ["Kept."]


def test_a_filter_gives_full_results_behind_many_nearer_chunks(dense_index):
    store(dense_index, filing("crowd", prose(*["near"] * 5000), metadata=annual("Crowd", 2025)))
    store(dense_index, filing("own", prose(*["far " * n for n in range(1, 13)])))
    dense_index.embed_missing()
    query = VectorStoreQuery([1, 0, 0], 8, filters=where("issuer", "Harbor Quill Bancorp"))
    for _ in range(2):
        nodes = asyncio.run(dense_index.vector_store.aquery(query)).nodes
        assert [node.metadata["page_index"] for node in nodes] == list(range(8))


def test_embedding_resumes_and_never_embeds_a_text_twice(dense_index, ollama):
    pages = [f"Page {n}." for n in range(70)]
    store(dense_index, filing("a", prose(*pages)))
    ollama.fails_after = 32
    with pytest.raises(ServiceError, match="ollama pull nomic-embed-text"):
        dense_index.embed_missing()
    assert (dense_index.count_missing(), dense_index.embed_query("page")) == (38, None)

    ollama.fails_after = None
    assert dense_index.embed_missing() == 38
    store(dense_index, filing("copy", prose(*pages)))
    assert (dense_index.embed_missing(), dense_index.embed_missing(), len(ollama.texts)) == (70, 0, 70)
    dense_index.embed_query("Which page?")
    assert (ollama.texts[0], ollama.texts[-1]) == ("search_document: Notes\nPage 0.", "search_query: Which page?")


def test_a_collection_keeps_its_embedder(dense_index):
    store(dense_index, filing("a", prose("Text.")))
    with reopened(dense_index, embed="none") as plain, reopened(dense_index, embed=None) as unset:
        store(plain, filing("b", prose("More.")))
        assert (plain.count_missing(), unset.count_missing(), unset.embedder()) == (0, 2, "ollama:nomic-embed-text")
    with reopened(dense_index, embed="minilm") as other, pytest.raises(InputError, match="with ollama:nomic"):
        store(other, filing("c", prose("Refused.")))
    with reopened(dense_index, embed="bert") as unknown, pytest.raises(InputError, match="no embedder 'bert'"):
        unknown.embedder()


def test_minilm_adds_vectors_to_a_collection_that_had_none(index):
    store(index, filing("a", prose("The lawsuit was settled in court.", "Our staff numbers 4,000 people.")))
    with reopened(index, embed="minilm", workers=1) as dense:
        assert dense.embed_missing() == 2
        [node] = dense.vector_store.query(VectorStoreQuery(dense.embed_query("How many employees?"), 1)).nodes
    assert "staff" in node.text
