import asyncio
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from llama_index.core.postprocessor.types import BaseNodePostprocessor

from finrag.engine import FilingRetriever
from finrag.filings.model import PageTable, Section, Topic
from finrag_core.finance.vocabulary import Statement
from tests.index.invented import STATEMENT_PAGES, annual, filing, prose, statements, store, table

FILLER = [f"The notes describe policy number {n} of the group." for n in range(30)]


def search(index, question, reranker=None, **changes):
    return FilingRetriever(index, index.settings.model_copy(update=changes), reranker).search(question)


def pages(passages):
    return list(dict.fromkeys(passage.metadata["page_index"] for passage in passages))


def test_the_statements_of_a_ratio_come_first_and_whole(index):
    long = table("Balance sheet", [f"Line {'x' * n}" for n in range(80)])
    sheet = Section("Balance", Topic.STATEMENTS, (PageTable(41, long),), statement=Statement.BALANCE_SHEET)
    income, _, cash_flow = statements(2025)
    talk = prose(*["Return on assets, net income and total assets matter to us."] * 12)
    store(index, filing("a", talk, income, sheet, cash_flow), size=200, overlap=0)
    passages = search(index, "What was Harbor Quill's return on assets in FY2025?", top_k=5)
    assert pages(passages)[:2] == [STATEMENT_PAGES[Statement.INCOME], 41]
    assert sum(passage.text.count("| Line") for passage in passages) == 80
    assert len(pages(passages)) >= 5
    assert [one.score for one in passages] == sorted((one.score for one in passages), reverse=True)
    assert passages[0].metadata.keys() >= {"document", "issuer", "currency", "fiscal_quarter", "document_type", "start"}


def test_a_row_outside_the_statements_is_found_by_the_filers_words(index):
    products = Section("Sales", Topic.NOTES, (PageTable(50, table("Net sales", ["Quillpad", "Services"])),))
    store(index, filing("a", prose(*FILLER, "We had 4,100 employees."), *statements(2025), products))
    assert 50 in pages(search(index, "What was Harbor Quill's Quillpad revenue?"))[:2]
    assert pages(search(index, "What is Harbor Quill's headcount?"))[0] == 30


def test_a_row_with_the_very_label_beats_talk_of_it(index):
    talk = prose(*["Net interest margin is key. A lower net interest margin would hurt us."] * 12)
    rows = ["Net interest margin (1)", *(f"Ratio {'x' * n}" for n in range(20))]
    store(
        index,
        filing("a", talk, prose(*FILLER, first=12), Section("Data", Topic.MDA, (PageTable(50, table("", rows)),))),
    )
    assert pages(search(index, "What was Harbor Quill's NIM?"))[0] == 50


def test_a_statement_whose_title_was_not_understood_is_known_by_its_rows(index):
    untitled = [replace(section, title="Other", statement=None) for section in statements(2025)]
    store(index, filing("a", prose(*["Working capital is ample."] * 12), *untitled))
    assert (
        pages(search(index, "What was Harbor Quill's working capital?"))[0] == STATEMENT_PAGES[Statement.BALANCE_SHEET]
    )


def test_a_broad_question_gets_the_opening_of_its_section(index):
    business = prose("We lend to farmers.", *FILLER, topic=Topic.BUSINESS)
    store(index, filing("a", business, prose(*["Our industry may change how we operate."] * 12, first=40)))
    assert pages(search(index, "What industry does Harbor Quill operate in?"))[0] == 0


def test_only_the_named_issuer_is_searched_unless_routing_is_off(index):
    store(index, filing("own", prose(*FILLER)), filing("other", prose("Zebra."), metadata=annual("Pear Inc.", 2025)))
    question = "Does Harbor Quill own a zebra?"
    assert [passage.metadata["document"] for passage in search(index, question)] == ["own"] * 8
    assert search(index, question, routing=False)[0].text == "Zebra."
    assert search(index, "Does Volta own a zebra?") == []


def test_a_rare_name_is_found_though_its_vector_is_far(dense_index):
    near = [f"{'far ' * n}These notes bear interest." for n in range(40)]
    near[29] += " Series QX-7 notes."
    store(dense_index, filing("a", prose(*near)))
    dense_index.embed_missing()
    assert 29 in pages(search(dense_index, "What interest do the Series QX-7 notes bear?", top_k=5))


def test_a_near_vector_is_found_without_a_shared_word(dense_index):
    store(dense_index, filing("a", prose(*["far away"] * 20, "close by")))
    dense_index.embed_missing()
    assert pages(search(dense_index, "Anything nearby?"))[0] == 20


def test_overlapping_chunks_are_merged_into_the_filings_own_text(index):
    text = " ".join(f"Zebra sentence number {n} ends here." for n in range(20))
    store(index, filing("a", prose(text)), size=200, overlap=60)
    [merged] = search(index, "zebra")
    assert (merged.text, merged.metadata["start"], merged.metadata["end"]) == (text, 0, len(text))
    assert len(search(index, "zebra", merge_overlaps=False)) > 3


def test_one_crowded_page_leaves_room_for_five(index):
    store(index, filing("a", prose("Zebra zebra herd. " * 300, *FILLER)), size=200, overlap=0)
    assert len(pages(search(index, "zebra"))) == 5


def test_any_reranker_chooses_among_more_than_top_k(index):
    class LastPageFirst(BaseNodePostprocessor):
        def _postprocess_nodes(self, nodes, query_bundle=None):
            return sorted(nodes, key=lambda node: -node.metadata["page_index"])

    store(index, filing("a", prose(*FILLER[:12])))
    assert pages(search(index, "policy", LastPageFirst(), top_k=3)) == [11, 10, 9]


def test_an_amendment_stands_in_for_the_items_that_it_restates(index):
    first = filing("first", prose("Zebra pay was 5.", item="11"), prose("Zebra herd.", first=1), *statements(2025))
    amended = replace(first.metadata, amended=True)
    store(index, first, filing("second", prose("Zebra pay was 6.", item="11"), statements(2025)[0], metadata=amended))
    passages = search(index, "What were Harbor Quill's zebra pay and return on assets in 2025?")
    places = {(one.metadata["document"], one.metadata["page_index"]) for one in passages}
    assert places == {("second", 0), ("second", 40), ("first", 1), ("first", 41), ("first", 42)}


@pytest.mark.parametrize("question", ["", "   ", "?", "the of", "\0 O'Dell's %s :b \\", "net " * 2000, "收入是多少"])
def test_any_text_can_be_searched_for(index, question):
    assert search(index, question) == []
    store(index, filing("a", prose("Text."), metadata=annual("O'Dell Trust", 2025)))
    assert [passage.text for passage in search(index, question)] == ["Text."]


def test_it_is_a_llamaindex_retriever_in_any_event_loop(index):
    store(index, filing("a", prose(*FILLER, "Zebra.")))
    retriever = FilingRetriever(index)
    results = [retriever.retrieve("zebra"), *(asyncio.run(retriever.aretrieve("zebra")) for _ in range(2))]
    assert [nodes[0].text for nodes in results] == ["Zebra."] * 3


def test_twenty_queries_at_once_succeed_while_the_filing_is_replaced(index):
    def edition(number):
        return filing("a", prose(*(f"Zebra edition {number}, page {n}." for n in range(10 + number % 7))))

    store(index, edition(0))
    retriever = FilingRetriever(index)
    with ThreadPoolExecutor(21) as pool:
        writing = pool.submit(store, index, *map(edition, range(1, 15)))
        results = list(pool.map(retriever.search, ["Does Harbor Quill own a zebra?"] * 60))
        writing.result()
    assert [len({passage.text.split(",")[0] for passage in passages}) for passages in results] == [1] * 60
