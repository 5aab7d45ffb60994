"""The whole `finrag_evals.check` call beside groundlens on the same answers, and on passages ten times as long."""

import gc
from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import _lru_cache_wrapper, partial

from finrag.batches import batches
from finrag.benchmarks.peer import groundlens_label
from finrag.benchmarks.speed.comparison import Comparison, seconds
from finrag.benchmarks.speed.inputs import Inputs, MissingInputError
from finrag.errors import InputError
from finrag.files.answers import ANSWER_FIELDS, answer_episode
from finrag.files.records import read_records
from finrag.filings import SUFFIXES, read_filing
from finrag.filings.model import Block, Paragraph
from finrag_core.tables.markdown import to_markdown
from finrag_evals import Episode, Passage, check

WARM_UP = 5
BATCH = 20
"""The two sides take turns by this many answers, so that a change in the machine's load hits both alike."""
LONGER = 10
MADE_UP_ANSWERS = 100
MANY_TABLES = 400

Check = Callable[[Episode], object]


def measure(inputs: Inputs) -> Iterator[Comparison]:
    episodes = _answers(inputs) if inputs.paths else [_made_up(seed, 1) for seed in range(MADE_UP_ANSWERS)]
    long = [_made_up(seed, 3 * LONGER) for seed in range(BATCH)]
    usual = [_made_up(seed, 3) for seed in range(BATCH * LONGER)]
    _run(_check, [_made_up(seed, 2) for seed in range(WARM_UP)])
    ours, baseline = (seconds(partial(_run, _check, some)) for some in (long, usual))
    yield Comparison(f"passages {LONGER} times as long", ours, f"{LONGER} times as many answers", baseline, "CPU s")
    yield from (_growth(name, spacing) for name, spacing in (("", "\n"), (" without line breaks", " ")))
    yield _whole_filing(inputs)
    try:
        _run(groundlens_label, episodes[:WARM_UP])
    except InputError as error:
        raise MissingInputError(str(error)) from error
    unseen = [_with_new_passages(episode, number) for number, episode in enumerate(episodes)]
    for name, some in (("", episodes), (", no passage seen twice", unseen)):
        yield Comparison(
            f"finrag on {len(episodes):,} answers{name}", *_in_turns(_check, groundlens_label, some), "CPU s"
        )


def _growth(name: str, line_break: str) -> Comparison:
    """One passage of many tables with the same headings, beside as many tables in ten passages."""

    def episode(seed: int, tables: int) -> Episode:
        made = _made_up(seed, tables)
        # A figure that is surely absent, so that every passage is also searched for the cause.
        answer = f"{made.answer} Revenue was $1,717,171.7 million in 2024."
        return replace(made, answer=answer, passages=(Passage(made.passages[0].text.replace("\n", line_break)),))

    times = []
    for some in ([episode(0, MANY_TABLES)], [episode(300 * at, MANY_TABLES // LONGER) for at in range(LONGER)]):
        _forget_texts()
        times.append(seconds(partial(_run, _check, some)))
    baseline = f"{LONGER} passages of {MANY_TABLES // LONGER}"
    return Comparison(f"a passage of {MANY_TABLES} tables{name}", times[0], baseline, times[1], "CPU s")


def _whole_filing(inputs: Inputs) -> Comparison:
    """The largest filing given, or else a sample, as one passage whose line breaks were lost."""
    try:
        files = inputs.files(*SUFFIXES)
    except MissingInputError:
        files = replace(inputs, paths=()).files(*SUFFIXES)
    filing = read_filing(max(files, key=lambda path: path.stat().st_size))
    text = "\n".join(line for section in filing.sections for block in section.blocks for line in _lines(block))
    times = []
    for passage in (" ".join(text.split()), text):
        _forget_texts()
        times.append(seconds(partial(_check, replace(_made_up(0, 1), passages=(Passage(passage),)))))
    name = f"a filing of {len(text):,} characters as one line"
    return Comparison(name, times[0], "the same with its line breaks", times[1], "CPU s")


def _lines(block: Block) -> list[str]:
    if isinstance(block, Paragraph):
        return [block.text]
    head, rows = to_markdown(block.table)
    return [head, *rows]


def _in_turns(ours: Check, theirs: Check, episodes: Sequence[Episode]) -> tuple[float, str, float]:
    _forget_texts()
    times = [[seconds(partial(_run, side, batch)) for side in (ours, theirs)] for batch in batches(episodes, BATCH)]
    return sum(own for own, _ in times), "groundlens", sum(other for _, other in times)


def _forget_texts() -> None:
    """Empty the evaluators' caches of labels, questions and passages, so that no run is helped by the one before."""
    for cached in (found for found in gc.get_objects() if type(found) is _lru_cache_wrapper):
        if cached.__module__.startswith(("finrag_core", "finrag_evals")) and cached.cache_info().maxsize:
            cached.cache_clear()


def _run(side: Check, episodes: Sequence[Episode]) -> None:
    for episode in episodes:
        side(episode)


def _check(episode: Episode) -> object:
    return check(episode.answer, episode.passages, question=episode.question)


def _with_new_passages(episode: Episode, number: int) -> Episode:
    """End each passage in a run of blanks that no other has, so that nothing remembered of it applies."""
    blanks = f"{number:b}".replace("0", " ").replace("1", "\n")
    return replace(episode, passages=tuple(replace(one, text=one.text + blanks) for one in episode.passages))


def _answers(inputs: Inputs) -> list[Episode]:
    records = (record for path in inputs.files(".jsonl") for record in read_records(path, ANSWER_FIELDS))
    episodes = [answer_episode(record) for record in records if {"answer", "contexts"} <= record.fields.keys()]
    if not episodes:
        raise MissingInputError("It needs a .jsonl file of answers with their contexts, as for `finrag check`.")
    return episodes


def _made_up(seed: int, tables: int) -> Episode:
    """An answer with a look-up, a growth rate and an invented figure, over one passage of so many tables."""
    labels = ("Revenue", "Cost of sales", "Gross profit", "Operating income", "Interest expense", "Net income")
    parts = []
    for table in range(tables):
        sizes = [9000 + 37 * seed + 211 * table - 1300 * row for row in range(len(labels))]
        parts.append(
            f"Orders in region {table} came to ${seed + table + 20}.4 million in 2025.\n\n(In millions)\n2025 2024"
        )
        parts += (f"{label} {size:,} {size - 310:,}" for label, size in zip(labels, sizes, strict=True))
    revenue = 9000 + 37 * seed
    answer = f"Revenue was ${revenue:,} million in 2025, up {310 / (revenue - 310):.1%}. Net income was $17 million."
    return Episode("How did revenue and net income develop in 2025?", answer, (Passage("\n".join(parts)),))
