"""Companies that an answer is about and no passage is."""

from itertools import islice

from finrag_core.companies import Company, companies_in, directory_of, merge_companies, short_name
from finrag_core.facts import Facts

MOST_COMPANIES = 20


def absent_companies(question: str, answer: str, facts: Facts) -> list[Company]:
    """The companies that the two name and no passage does, if they name none of the passages' own issuers.

    Without that condition a customer, a former name or a segment would pass for the subject of the answer. A passage
    that gives only a ticker could be anyone's.
    """
    known = facts.companies
    if not known or any(one.name in one.tickers for one in known):
        return []
    if any(any(directory_of(*known).find(text)) for text in (question, answer)):
        return []
    text = f"{question}\n{answer}"
    named = merge_companies(company for company, _ in islice(companies_in(text), MOST_COMPANIES))
    texts = [one.passage.text.lower() for one in facts.passages]
    firsts = {company: short_name(company.name).split()[0].lower() for company in named.values()}
    return [company for company, first in firsts.items() if not any(first in text for text in texts)]
