"""What a sentence asserts in words. Answers, gold answers and passages are all read by `Sentence`.

>>> [sale, tax] = read_sentence("It may sell the plant, but paid no tax.").assertions
>>> sale.mood.name, tax.is_denied
('POSSIBLE', True)
"""

from finrag_core.assertions.assertion import Assertion, Mood
from finrag_core.assertions.content_words import Term, senses_of, words_among
from finrag_core.assertions.sentence import Sentence, read_sentence

__all__ = ["Assertion", "Mood", "Sentence", "Term", "read_sentence", "senses_of", "words_among"]
