"""Companies: how their names are written, and where a text names them."""

from finrag_core.companies.candidates import companies_in
from finrag_core.companies.directory import CompanyMention, Directory, directory_of, names_company
from finrag_core.companies.names import Company, name_key, short_name, squash
from finrag_core.companies.spellings import is_same_company

__all__ = [
    "Company",
    "CompanyMention",
    "Directory",
    "companies_in",
    "directory_of",
    "is_same_company",
    "name_key",
    "names_company",
    "short_name",
    "squash",
]
