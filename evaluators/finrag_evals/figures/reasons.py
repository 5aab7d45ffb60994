from enum import StrEnum


class Reason(StrEnum):
    WORKING = "w"
    SCALE = "s"
    SIGN = "g"
    CURRENCY = "c"
    VERB = "v"
    ASKED = "a"
    PLACE = "p"
    NOWHERE = "n"


def weight_of(reason, shifts):
    keys = {
        "w": ("working",),
        "s": ("other scale", "scale"),
        "g": ("other sign", "other direction"),
        "c": ("other currency",),
        "v": ("verb",),
        "a": ("question", "a period that"),
        "p": ("gap", "match", "printed", "rival", "other period", "other company", "gain", "guidance"),
        "n": ("match", "value", "is grounded", "rival", "follows"),
    }[reason]
    return sum(v for k, v in shifts.items() if k.startswith(keys))


def reasons_for(risk):
    return tuple(sorted(risk.shifts, key=lambda k: -abs(risk.shifts[k]))[:3])
