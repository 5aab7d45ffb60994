"""Covers and titles in layouts that none of the real files here has. A "|" parts the lines."""

import pytest

from finrag.filings import Paragraph
from finrag.filings.layout import Layout
from finrag.filings.metadata import read_metadata
from finrag.filings.sections.titles import read_title

SEC = "UNITED STATES|SECURITIES AND EXCHANGE COMMISSION|Washington, D.C. 20549|"
LABEL = "|(Exact name of registrant as specified in its charter)|"
NAME = f"|Commission File Number 001-12345|Harbor Quill Corp.{LABEL}Harbor Quill sells pens.|"
YEAR = "For the fiscal year ended December 31, 2023"
PROSE = "Pens are sold in many countries, as they have been for a long time.|" * 90

FORMS = {
    "amendment": (f"{SEC}FORM 10-K/A|(Amendment No. 1)|{YEAR}{NAME}", "10-K", "2023-12-31"),
    "transition": (
        f"{SEC}FORM 10-KT|☐ ANNUAL REPORT|For the fiscal year ended ________|☒ TRANSITION REPORT|"
        f"For the transition period from July 1, 2022 to March 31, 2023{NAME}",
        "10-K",
        "2023-03-31",
    ),
    "wrapped": (
        f"2023 Annual Report|Dear shareholders,|See our Form 10-K for more.|{PROSE}{SEC}FORM 10-K|{YEAR}{NAME}{PROSE}",
        "10-K",
        "2023-12-31",
    ),
    "wrapped in a longer report": (
        f"Dear shareholders,|{PROSE * 3}{SEC}FORM 10-K|{YEAR}{NAME}{PROSE}",
        "10-K",
        "2023-12-31",
    ),
    "wrapped, without the postcode": (
        f"Dear shareholders,|{PROSE}SECURITIES AND EXCHANGE COMMISSION|WASHINGTON, DC|FORM 10-K|{YEAR}{NAME}{PROSE}",
        "10-K",
        "2023-12-31",
    ),
    "20-F with its filing date": (
        f"As filed with the Securities and Exchange Commission on March 4, 2024|{SEC}FORM 20-F|"
        f"For the fiscal year ended: 31 December 2023|Date of event requiring this shell company report{NAME}",
        "20-F",
        "2023-12-31",
    ),
    "a year of weeks": (
        f"As filed on March 4, 2024|{SEC}FORM 10-K|For the fifty-two weeks ended December 30, 2023{NAME}",
        "10-K",
        "2023-12-30",
    ),
    "a date in figures": (f"{SEC}FORM 10-K|For the fiscal year ended 12/31/2023{NAME}", "10-K", "2023-12-31"),
    "a dash in the form's name": (f"{SEC}FORM 10—K|{YEAR}{NAME}", "10-K", "2023-12-31"),
    "combined registrants in a table": (
        f"{SEC}FORM 10-K|{YEAR}|Commission File Number\tExact name of registrants as specified in their charters, "
        "address and telephone number\tIRS Employer Identification Number|1-8841\tHARBOR QUILL CORP.\t59-2449419|"
        "2-27612\tQUILL POWER & LIGHT COMPANY\t59-0247775|Harbor Quill owns it.|"
        f"{'Quill Power & Light Company sells.|' * 9}",
        "10-K",
        "2023-12-31",
    ),
    "combined registrants with their addresses": (
        f"{SEC}FORM 10-K|{YEAR}|Commission File Number\tRegistrant, State of Incorporation, Address "
        "and Telephone Number"
        "\tI.R.S. Employer Identification No.|1-3526\tHarbor Quill Corp. (A Delaware Corporation) "
        "30 Ivan Boulevard\t58-0690070|"
        f"1-3164\tQuill Power Company\t63-0004250|Harbor Quill owns it.|{'Quill Power Company sells.|' * 9}",
        "10-K",
        "2023-12-31",
    ),
    "two names above one label": (
        f"{SEC}FORM 10-K|{YEAR}|Commission File Number 001-12345|Harbor Quill Corp.|Quill Operating Partnership, L.P.|"
        "(Exact name of registrant as specified in its charter)|Harbor Quill owns Quill Operating Partnership.",
        "10-K",
        "2023-12-31",
    ),
    "the name under its label": (
        f"{SEC}FORM 10-K|{YEAR}|Commission File Number 001-12345|Exact name of registrant as specified in its charter:|"
        "Harbor Quill Corp.|New York|Harbor Quill sells pens.",
        "10-K",
        "2023-12-31",
    ),
    "an address under the name": (
        f"{SEC}FORM 10-K|{YEAR}|Commission File No. 1-2189|Harbor Quill Corp.|An Illinois Corporation\t36-0698440|"
        f"100 Quill Park Road|Harbor Quill sells pens.|{'It trades on The Nasdaq Stock Market LLC.|' * 3}",
        "10-K",
        "2023-12-31",
    ),
    "an 8-K's date above its label": (
        f"{SEC}FORM 8-K|CURRENT REPORT|May 3, 2023|Date of Report (Date of earliest event reported){NAME}",
        "8-K",
        "2023-05-03",
    ),
}


def metadata(text):
    return read_metadata(Layout(tuple(Paragraph(0, line) for line in text.split("|") if line), 1))


@pytest.mark.parametrize(("text", "form", "end"), FORMS.values(), ids=FORMS)
def test_covers_of_forms(text, form, end):
    found = metadata(text)

    assert (found.issuer, found.form, found.fiscal_year) == ("Harbor Quill Corp.", form, 2023)
    assert str(found.period_end) == end


REPORTS = {
    "British": (
        "Harbor Quill plc|Annual Report and Accounts 2022/23|For the 52 weeks ended 1 April 2023|Sales were £4m.|"
        "For the 52 weeks ended 1 April 2023|The company was listed in the year ended 31 March 2019.",
        ("Harbor Quill plc", "2023-04-01", "GBP"),
    ),
    "British, with a year to a date": (
        "Harbor Quill PLC|Report and Financial Statements|for the year to 30 September 2023|Sales were £4m.",
        ("Harbor Quill plc", "2023-09-30", "GBP"),
    ),
    "Australian": (
        "Appendix 4E|Harbor Quill Limited|ABN 12 345 678 901|For the year ended 30 June 2023|Sales were $4m.",
        ("Harbor Quill Limited", "2023-06-30", "AUD"),
    ),
    "German": (
        "Annual Report 2023|Harbor Quill GmbH & Co. KGaA|Income statement for the period from 1 January to "
        "31 December 2023|Sales were €4 million.",
        ("Harbor Quill GmbH & Co. KGaA", "2023-12-31", "EUR"),
    ),
    "German, with an umlaut and dates in figures": (
        "Annual Report 2023|Österfeder AG|Balance sheet as at 31.12.2023|Sales were €4 million.",
        ("Österfeder AG", "2023-12-31", "EUR"),
    ),
    "Japanese": (
        "Integrated Report 2023|Harbor Quill Co., Ltd.|Fiscal year ended March 31, 2023|Sales were ¥4 billion.|"
        + "Our plan runs to the fiscal year ending March 31, 2026.|" * 2,
        ("Harbor Quill Co., Ltd", "2023-03-31", "JPY"),
    ),
    "French": (
        "2023 Universal Registration Document|Harbor Quill S.A.|Year ended December 31, 2023|Sales were €4 million.",
        ("Harbor Quill S.A.", "2023-12-31", "EUR"),
    ),
    "Canadian": (
        "2023 Annual Report|Harbor Quill Inc.|Years ended December 31, 2023 and 2022|"
        "(in thousands of Canadian dollars)|Sales were $4 million.",
        ("Harbor Quill Inc.", "2023-12-31", "CAD"),
    ),
}


@pytest.mark.parametrize(("text", "expected"), REPORTS.values(), ids=REPORTS)
def test_annual_reports_of_other_countries(text, expected):
    found = metadata(text)

    assert (found.issuer, str(found.period_end), found.currency) == expected
    assert (found.document_type, found.fiscal_year) == ("annual_report", 2023)


@pytest.mark.parametrize(
    ("text", "year", "quarter"),
    [
        (
            "Harbor Quill Reports Q2 FY24 Results|MINNEAPOLIS, August 29, 2023 -- Harbor Quill Co., Inc. (NYSE: HQB) "
            "today announced results for the 13-week second quarter ended July 29, 2023",
            2024,
            2,
        ),
        (
            "NEWS RELEASE|HARBOR QUILL, INC. REPORTS 2022 FOURTH QUARTER RESULTS|"
            "NEW YORK, March 20, 2023 - Harbor Quill, "
            "Inc. (NYSE: HQB) today reported results for its fourth quarter ended January 28, 2023.",
            2022,
            4,
        ),
        (
            "Exhibit 99.1|Harbor Quill Inc. Q3 sales rise 4%|"
            "Harbor Quill Inc. (NYSE: HQB) today said that sales rose in "
            "the third quarter of fiscal 2023, the 13 weeks ended October 28, 2023.",
            2023,
            3,
        ),
        (
            "FOR IMMEDIATE RELEASE|Harbor Quill Reports Fiscal 2023 Results|"
            "Harbor Quill Inc. (NYSE: HQB) today reported "
            "sales for the fiscal year ended February 3, 2024.",
            2023,
            4,
        ),
        (
            "News Release|Harbor Quill Inc. (NYSE: HQB) today announced first-quarter 2023 results, for the quarter "
            "ended April 29, 2023.|It will hold a conference call at noon.",
            2023,
            1,
        ),
    ],
)
def test_releases_of_retailers(text, year, quarter):
    found = metadata(text)

    assert found.issuer.startswith("Harbor Quill")
    assert (found.document_type, found.fiscal_year, found.fiscal_quarter) == ("earnings_release", year, quarter)


TITLES = {
    "INCOME": [
        "Consolidated Statements of (Loss) Income",
        "Consolidated Statements of Income/(Loss)",
        "Consolidated Statements of Operations and Comprehensive Loss",
        "STATEMENTS OF CONSOLIDATED OPERATIONS",
        "Statement of Earnings (Loss)",
        "Consolidated Statement of Profit or Loss and Other Comprehensive Income",
        "Consolidated Statement of Profit & Loss",
        "Consolidated profit and loss accounts",
        "Group income statement for the 52 weeks ended 1 April 2023",
        "Consolidated income statement 52 weeks ended 1 April 2023",
        "Consolidated Income Statement of the Harbor Quill Group",
        "Income Statement for Group and Segments",
        "Consolidated Statement of Income from 1 January to 31 December 2023",
        "Consolidated income statement (IFRS)",
        "IFRS Consolidated Income Statement",
        "B.1 Consolidated Statements of Income",
        "(ii) Consolidated Statement of Profit or Loss",
        "Consolidated Statements of Operations - USD ($)",
        "Consolidated Statements of Net Income and Comprehensive Income",
        "Consolidated Statements of Operations and Members' Equity",
        "Consolidated Statement of Results of Operations",
        "Harbor Quill N.V. Consolidated Statements of Income",
        "Consolidated income statement 2023",
    ],
    "BALANCE_SHEET": [
        "Consolidated Statements of Financial Condition",
        "Group and Company balance sheets",
        "Consolidated Balance Sheet – Assets",
        "Consolidated Balance Sheets - Liabilities and Equity",
        "Consolidated statement of financial position 31.12.2023",
        "Balance sheets – Group and Company",
        "Statement of Financial Position of the Harbor Quill Group as of December 31, 2023",
        "Harbor Quill Bancorp Consolidated Balance Sheets",
    ],
    "CASH_FLOW": [
        "Consolidated Cash Flows Statements",
        "Consolidated statement of cashflows",
        "Group and parent company cash flow statements",
        "Consolidated Cash Flows",
        "Consolidated Statement of Cash Flows (indirect method)",
        "Audited Consolidated Statements of Cash Flows",
    ],
}


@pytest.mark.parametrize(("statement", "text"), [(kind, text) for kind, texts in TITLES.items() for text in texts])
def test_titles_of_statements(statement, text):
    title = read_title(text, "Harbor Quill Bancorp")

    assert title
    assert title.statement.name == statement
