"""Companies: how their names are written, and where a text names them."""

from finrag_core.companies.directory import CompanyMention, Directory, directory_of, names_company
from finrag_core.companies.heads import company_at_the_head
from finrag_core.companies.names import Company, name_key, short_name, squash
from finrag_core.companies.possible_names import companies_in, named_companies
from finrag_core.companies.spellings import is_same_company, merge_companies

__all__ = [
    "Company",
    "CompanyMention",
    "Directory",
    "companies_in",
    "company_at_the_head",
    "directory_of",
    "is_same_company",
    "merge_companies",
    "name_key",
    "named_companies",
    "names_company",
    "short_name",
    "squash",
]
