"""What is read in one sentence."""

import pytest

from finrag_core.assertions import read_sentence, senses_of
from finrag_core.assertions.denials import are_opposed
from finrag_core.finance.dates import find_dates


def words(terms):
    return " ".join(term.text for term in terms)


@pytest.mark.parametrize(
    ("text", "clauses"),
    [
        ("It sold a plant and paid no tax.", [("fact", False), ("fact", True)]),
        ("Although sales fell, it expects to hire.", [("fact", False), ("planned", False)]),
        ("The deal, which is subject to approval, will close.", [("fact", False), ("pending", False)]),
        ("In May it cut research and development.", [("fact", False)]),
        ("It is not only growing (it may double).", [("fact", False)]),
    ],
)
def test_clauses_with_their_mood_and_denial(text, clauses):
    assert [(one.mood, one.is_denied) for one in read_sentence(text).assertions] == clauses


@pytest.mark.parametrize(
    ("one", "other", "opposed"),
    [
        ("It breached the covenant.", "It complied with the covenant.", True),
        ("It breached the covenant.", "It did not comply with the covenant.", False),
        ("The loan is unsecured.", "The loan is secured.", True),
        ("It suspended the dividend.", "It pays a dividend.", True),
        ("It has no debt and no leases.", "It has no leases.", False),
        ("It paid a dividend, not a fine.", "It paid a dividend.", False),
    ],
)
def test_opposition(one, other, opposed):
    assert are_opposed(*(read_sentence(text).assertions[0] for text in (one, other))) == opposed


@pytest.mark.parametrize(
    ("text", "changes"),
    [
        ("Sales fell on higher freight costs.", [("Sales", -1, None), ("freight costs", 1, None)]),
        ("Backlog more than doubled.", [("Backlog", 1, 2)]),
        ("Margins held steady.", [("Margins", 0, None)]),
        ("Operating costs improved.", [("Operating costs", -1, None)]),
        ("The CFO stepped down, and the loan falls due.", []),
    ],
)
def test_changes(text, changes):
    assert [(words(one.subject), one.way, one.factor) for one in read_sentence(text).changes] == changes


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("Europe is the second-largest region.", [("extreme", 1, 2)]),
        ("Asia grew more slowly than Europe.", [("than", -1, 1)]),
        ("Oil is less than half of output.", [("portion", -1, 1)]),
        ("It earned more than $5 million in the first half.", []),
    ],
)
def test_comparisons(text, read):
    assert [(one.form, one.sign, one.rank) for one in read_sentence(text).comparisons] == read


def test_causes_and_offsets():
    causes = read_sentence("Profit rose due to price and mix, partly offset by wages.").causes
    assert [(words(one.terms), one.link) for one in causes] == [
        ("price", "plain"),
        ("mix", "plain"),
        ("wages", "offset"),
    ]


def test_names_leave_out_titles_and_dates():
    names = read_sentence("On March 3, CFO Ada Voss hired Halloran & Pike LLP in New York.").names
    assert [words(one.terms) for one in names] == ["Ada Voss", "Halloran Pike", "New York"]


def test_paraphrases_share_a_sense():
    assert senses_of("bought, stepped down, probe") == senses_of("acquisition, resigned, investigation")


@pytest.mark.parametrize(
    ("printed", "said", "gives", "conflicts"),
    [
        ("March 15, 2029", "15 March 2029", True, False),
        ("2029-03-15", "March 2029", True, False),
        ("March 2029", "March 15, 2029", False, False),
        ("March 15, 2029", "May 15, 2029", False, True),
        ("the third quarter of 2025", "Q3 2025", True, False),
    ],
)
def test_dates(printed, said, gives, conflicts):
    one, other = (next(find_dates(text)).date for text in (printed, said))
    assert (one.gives(other), one.conflicts(other)) == (gives, conflicts)
