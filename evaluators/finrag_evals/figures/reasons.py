"""The evidence that decided a risk, in words."""

from dataclasses import dataclass
from functools import cache

from finrag_evals.figures.risk_model import Risk

MOST_REASONS = 3
LEAST_SHIFT = 0.25
"""Evidence that moved the log odds by less than this is not worth naming."""
PLAINLY_CONTRADICTED = "the passage plainly contradicts it"


@dataclass(frozen=True, slots=True, eq=False)
class ReasonWording:
    """What to say when some evidence raises the risk, and when it lowers it. It is known by how its names start."""

    raises: str | None
    lowers: str | None
    names: tuple[str, ...]


TOPICS = (
    ReasonWording(
        "its written working does not give it", "its written working gives it", ("working", "distance from working")
    ),
    ReasonWording(None, "it repeats an earlier figure", ("only repeats", "was said before", "match repeats")),
    ReasonWording(
        "its scale is not the passage's", None, ("other scale", "scale is", "others have that scale", "match fit")
    ),
    ReasonWording("its currency is not the passage's", None, ("other currency",)),
    ReasonWording(
        "its sign or direction is not the passage's", None, ("other sign", "other direction", "words against")
    ),
    ReasonWording("its verb contradicts the figures", None, ("verb against",)),
    ReasonWording(PLAINLY_CONTRADICTED, None, ("plainly",)),
    ReasonWording("it is another company's", None, ("other company",)),
    ReasonWording("it is on another basis", None, ("guidance as", "other basis", "other stage")),
    ReasonWording(
        "it is of another period", "its period is the one named", ("other period", "match tim", "gap in time")
    ),
    ReasonWording(
        "it seems to have changed places with another", None, ("gain from a swap", "words gain", "match fits")
    ),
    ReasonWording(
        "it is not what the question asks for", None, ("question", "a period", "facts", "conclusion", "asked")
    ),
    ReasonWording("it is not the average that it is called", None, ("average is",)),
    ReasonWording(
        "its words fit another figure better",
        "its words fit no other figure better",
        ("words f", "best word", "unsaid words", "period of the"),
    ),
    ReasonWording(None, "it is just what it is called", ("is just what",)),
    ReasonWording("its digits are in no passage", "its digits are in a passage", ("digits are", "digits stand")),
    ReasonWording(
        "it is not printed under its name",
        "it is printed under its name",
        ("printed as", "match name", "match ha", "match la", "match is named"),
    ),
    ReasonWording(
        "no likely calculation gives it",
        "it follows from other figures",
        ("follows", "calculation", "one step", "two steps"),
    ),
    ReasonWording(
        "nothing that its words point to has its value",
        "what its words point to has its value",
        ("match", "value against", "is grounded"),
    ),
    ReasonWording(
        "its words point to another value", "its words point to no other value", ("gap", "rival", "like rival")
    ),
    ReasonWording("other figures follow from another value", "other figures follow from it", ("others build",)),
    ReasonWording("other figures are unexplained too", None, ("others are nowhere", "loose in")),
    ReasonWording(
        "it is given as reported",
        "it is given as an estimate",
        ("worded as", "seems", "is supposed", "is inferred", "is hedged"),
    ),
)


def reasons_for(risk: Risk, is_doubtful: bool) -> tuple[str, ...]:
    """What did most to raise a doubtful figure's risk, or to lower another's."""
    shifts = dict.fromkeys(TOPICS, 0.0)
    for name, shift in risk.shifts.items():
        if topic := _topic_of(name):
            shifts[topic] += shift if is_doubtful else -shift
    ranked = (topic for topic in sorted(shifts, key=lambda one: -shifts[one]) if shifts[topic] >= LEAST_SHIFT)
    return tuple(filter(None, (topic.raises if is_doubtful else topic.lowers for topic in ranked)))[:MOST_REASONS]


@cache
def _topic_of(name: str) -> ReasonWording | None:
    return next((topic for topic in TOPICS if name.startswith(topic.names)), None)
