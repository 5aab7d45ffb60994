"""Tables, prose and records, read into facts, and the ranker that finds the fact which some words mean.

>>> [fact] = Facts([Passage("Sales fell 4% in 2025.")])
>>> str(fact.quantity), str(fact.period), fact.direction, fact.start
('4%', 'FY2025', -1, 11)
"""

from finrag_core.facts.fact import Fact, FactRow, FactTable, ProseFact, TableFact
from finrag_core.facts.passage_facts import Facts, PassageFacts
from finrag_core.passages import Passage

__all__ = ["Fact", "FactRow", "FactTable", "Facts", "Passage", "PassageFacts", "ProseFact", "TableFact"]
