"""`finrag check --explain`."""

import json

from finrag_evals import Passage
from finrag_evals.figures.explanations import ReadAs, explain_figures
from tests.tracing.harbor import INCOME, QUESTION, SOUND, WRONG_PERIOD


def explained(answer, question=QUESTION):
    return explain_figures(answer, [Passage(INCOME, {"issuer": "Harbor Quill Bancorp"})], question)


def rows(*answers, contexts=(INCOME,)):
    return "".join(json.dumps({"question": QUESTION, "answer": one, "contexts": contexts}) + "\n" for one in answers)


def test_a_figure_is_shown_as_it_was_read():
    (one,) = explained("Harbor Quill's net interest income rose by $435 million in 2025.")
    assert one.read_as == ReadAs("net interest income", ("FY2025",), ("Harbor Quill Bancorp",), "actual", "up")


def test_the_candidates_show_what_the_words_mean_and_what_has_the_value():
    (one,) = explained(WRONG_PERIOD)
    best, (same,) = one.candidates[0], [candidate for candidate in one.candidates if candidate.has_value]
    assert ("FY2025" in best.text, best.has_value, "FY2024" in same.text) == (True, False, True)
    chances = [candidate.chance for candidate in one.candidates]
    assert chances == sorted(chances, reverse=True)
    assert 0 < sum(chances) <= 1.001


def test_the_same_digits_in_another_scale_are_not_the_value():
    (one,) = explained("Net interest income was $4,812 billion in 2025.")
    assert (one.candidates[0].has_value, one.candidates[0].conflict) == (False, "scale")


def test_written_working_is_recomputed():
    first, *_, result = explained("Net interest income grew (4,812 - 4,377) / 4,377 = 12.9%.")
    assert (first.working, result.working.outcome) == (None, "fails")
    assert result.working.text.endswith("= 9.9%")


def test_json_gains_one_key_that_agrees_with_the_claims(cli):
    given = rows(f"{WRONG_PERIOD} The provision was $310 million.", "It was high.") + rows(SOUND, contexts=())
    plain, full = (
        cli("check", "-", "--json", "--risk-threshold", 1, *flags, stdin=given).rows for flags in ((), ["--explain"])
    )
    explanations = [row.pop("explain") for row in full]
    assert (full, list(map(len, explanations))) == (plain, [2, 0, 0])
    for one, claim in zip(explanations[0], plain[0]["annotations"]["figures"]["metadata"]["claims"], strict=True):
        assert all(one[key] == claim[key] for key in ("text", "start", "end", "verdict", "risk", "reasons"))


def test_sound_figures_are_explained_too_and_text_stays_text(cli):
    passage = INCOME.replace("Net interest income", "Net interest income [bold]\x1b[2J\x9b")
    run = cli("check", "-", "--explain", stdin=rows(f"[red]\x1b]0;x\x07 {SOUND}", contexts=[passage]))
    assert run.returncode == 0
    assert all(part in run.stdout for part in ("»$4,812 million«", "period: FY2025", "same value", "risk of", "[red]"))
    assert not {"\x1b", "\x07", "\x9b"} & set(run.stdout)
