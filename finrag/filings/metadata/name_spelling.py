"""How a document spells a company's name, and its ordinary letter case."""

import re
from collections import Counter

from finrag_core.companies.names import LEGAL_ENDINGS, short_name

_WORD = re.compile(r"[^\W_]+(?:['’][^\W_]+)?")
_KNOWN_CASE = {word.upper(): word for word in (*LEGAL_ENDINGS, "The", "of", "and", "de", "REIT", "USA", "II", "III")}
_SAMPLE = 300_000


def mentions(name: str, text: str) -> list[str]:
    """Each spelling of a name in a text, whatever its case and however it parts its words."""
    letters = [re.escape(letter) for letter in short_name(name) if letter.isalnum()]
    return re.findall(rf"(?i)\b{'[-.,&’+ ]{0,3}'.join(letters)}\b", text[:_SAMPLE]) if letters else []


def ordinary_case(name: str, text: str) -> str:
    """Recase a name printed in capitals, as the document's prose spells it ("PepsiCo", "Coca-Cola", "NVIDIA")."""
    stem = short_name(name)
    before, _, after = (
        _WORD.sub(lambda word: _KNOWN_CASE.get(word[0], word[0]), part) for part in name.partition(stem)
    )
    if not _in_capitals(stem):
        return before + stem + after
    found = mentions(name, text)
    mixed = Counter(spelling for spelling in found if not _in_capitals(spelling) and not spelling.islower())
    if mixed.total() * 3 > len(found):
        return before + mixed.most_common(1)[0][0] + after
    return before + _WORD.sub(lambda word: _spelling(word[0], text[:_SAMPLE]), stem) + after


def _in_capitals(name: str) -> bool:
    return name.replace("Mc", "MC").isupper()


def _spelling(word: str, text: str) -> str:
    if word.upper() in _KNOWN_CASE:
        return _KNOWN_CASE[word.upper()]
    spellings: Counter[str] = Counter()
    for match in re.finditer(rf"{re.escape(word[0])}(?i:{re.escape(word[1:])})\b", text):
        in_prose = not text[max(0, match.start() - 12) : match.end() + 12].isupper()
        if in_prose and (not match[0].isupper() or re.match(r"(?:['’]s)?,? [A-Z]?[a-z]", text[match.end() :][:8])):
            spellings[match[0]] += 1
    if spellings:
        return spellings.most_common(1)[0][0]
    return word.title() if re.search("[AEIOUY]", word) and len(word) > 2 else word
