"""Who and when a document is about, from its content."""

from datetime import date

import pytest

from finrag.filings import DocumentType, Paragraph, read_filing
from finrag.filings.layout import Layout
from finrag.filings.metadata import read_metadata


def metadata(*lines, **facts):
    return read_metadata(Layout(tuple(Paragraph(0, line) for line in lines), 1, facts))


def cover(name="Harbor Quill Corp.", form="10-K", period="fiscal year ended December 31, 2023"):
    return (
        "UNITED STATES SECURITIES AND EXCHANGE COMMISSION",
        "Washington, D.C. 20549",
        f"FORM {form}",
        f"For the {period}",
        "Commission File Number 001-12345",
        name,
        "(Exact name of registrant as specified in its charter)",
    )


@pytest.mark.parametrize(
    ("printed", "prose", "issuer"),
    [
        ("QUILLCO, INC.", "QuillCo sells pens.", "QuillCo, Inc."),
        ("QUILL.COM, INC.", "Quill.com sells pens.", "Quill.com, Inc."),
        ("H ARBOR Q UILL CORP", "Harbor Quill sells pens.", "Harbor Quill Corp"),
        ("McQUILL’S CORPORATION", "McQuill’s sells pens.", "McQuill’s Corporation"),
        ("quill.com, inc.", "It sells pens.", "quill.com, inc."),
        ("THE HQB COMPANY", "HQB sells pens.", "The HQB Company"),
    ],
)
def test_a_name_in_capitals_is_spelled_as_the_prose_spells_it(printed, prose, issuer):
    assert metadata(*cover(printed), prose).issuer == issuer


def test_a_name_that_is_a_logo_comes_from_the_text():
    assert metadata(*cover("Mark One"), *["Pens are sold by Harbor Quill Corp."] * 3).issuer == "Harbor Quill Corp."


def test_the_name_on_the_first_page_beats_a_subsidiary_named_more_often():
    text = ["HARBOR QUILL ANNUAL REPORT 2023", "." * 6000]
    text += ["We bought Nib Works Limited."] * 6 + ["the members of Harbor Quill Group plc"] * 2

    assert metadata(*text).issuer == "Harbor Quill Group plc"


def test_aliases_are_short_forms_and_former_names_but_not_generic_terms():
    found = metadata(
        *cover(),
        "Harbor Quill Corp. (formerly known as Inkwell Holdings) sells pens.",
        "References to “we,” the “Company” and “HQC” mean Harbor Quill Corp. and its subsidiaries.",
    )

    assert found.aliases == ("Inkwell Holdings", "HQC")


def test_another_companys_ticker_is_not_taken():
    found = metadata(*cover(), "A director chairs Nib Gas Limited (ASX code: NIB). Our ticker symbol is HQC.")

    assert found.ticker == "HQC"


@pytest.mark.parametrize("named", [2022, 2023])
def test_a_year_ending_in_january_is_numbered_as_the_filer_numbers_it(named):
    text = [f"Sales rose in fiscal {named}."] * 6 + [f"They fell in fiscal {named - 1}."] * 4

    assert metadata(*cover(period="fiscal year ended January 28, 2023"), *text).fiscal_year == named


def test_a_quarter_is_counted_from_the_fiscal_year_end():
    period = "quarterly period ended December 31, 2022"
    found = metadata(*cover(form="10-Q/A", period=period), "See the report for the year ended June 30, 2022.")

    assert (found.form, found.amended, found.fiscal_year, found.fiscal_quarter) == ("10-Q", True, 2023, 2)


def test_the_june_quarter_and_the_first_half_are_not_taken_for_the_second_quarter():
    text = (
        "June 2023 quarter",
        "Full year highlights",
        "Quill plc (NYSE: HQB) said today that the first half was slow.",
    )
    found = metadata("Quill reports fiscal 2023 results", *text)

    assert (found.issuer, found.fiscal_year, found.fiscal_quarter) == ("Quill plc", 2023, 4)


@pytest.mark.parametrize(
    ("headline", "ended", "year"),
    [
        ("Fourth Quarter Results and 2024 Outlook", "December 31, 2023", 2023),
        ("First Quarter Results, Above First Quarter 2022", "March 31, 2023", 2023),
        ("Second Quarter Results and Raises FY24 Guidance", "July 29, 2023", 2024),
    ],
)
def test_a_releases_year_is_not_that_of_its_outlook_or_comparative(headline, ended, year):
    found = metadata(f"Quill Reports {headline}", f"Quill Inc. today gave results for the period ended {ended}.")

    assert found.fiscal_year == year


def test_a_call_is_named_after_the_company_in_its_welcome():
    found = metadata("Q3 2024 Earnings Call", "Operator: Welcome to the Nib Corporation third quarter earnings call.")

    assert (found.issuer, found.fiscal_year, found.fiscal_quarter) == ("Nib Corporation", 2024, 3)


@pytest.mark.parametrize(
    ("name", "code"),
    [
        ("Canadian dollars", "CAD"),
        ("thousands of euros", "EUR"),
        ("lakhs of Indian Rupees", "INR"),
        ("British pounds", "GBP"),
        ("sterling", "GBP"),
        ("RMB", "CNY"),
        ("PLN", "PLN"),
    ],
)
def test_the_declared_currency_beats_the_dollar_sign(name, code):
    assert metadata("Annual Report 2023", "Sales were $5m.", f"It is presented in {name}.").currency == code


def test_bare_dollars_declare_no_country():
    assert metadata("Annual Report 2023", "ABN 12 345. Sales were $5m.", "It is stated in dollars.").currency == "AUD"


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("AAPL_FY2000Q2_10-Q_full-submission.txt", ("Apple Computer, Inc.", "10-Q", 2000, 2, date(2000, 4, 1))),
        ("ADBE_FY2023Q1_8-K_earnings_full-submission.txt", ("Adobe Inc.", "8-K", 2023, 1, date(2023, 3, 3))),
        (
            "MEDICIS_FY1999_10-K_pre-xbrl.htm",
            ("Medicis Pharmaceutical Corporation", "10-K", 1999, None, date(1999, 6, 30)),
        ),
        ("ORCL_FY2025Q1_10-Q.htm", ("Oracle Corporation", "10-Q", 2025, 1, date(2024, 8, 31))),
        ("YETI_2020Q3_earnings-call.txt", ("YETI", None, 2020, 3, date(2020, 9, 26))),
    ],
)
def test_real_filings_under_a_neutral_name(shared_data, tmp_path, name, expected):
    (tmp_path / "file").symlink_to(shared_data / "filings" / name)
    found = read_filing(tmp_path / "file").metadata

    assert (found.issuer, found.form, found.fiscal_year, found.fiscal_quarter, found.period_end) == expected
    assert (found.document_type is DocumentType.EARNINGS_RELEASE) == ("8-K" in name)


def test_a_quarterly_statement_that_names_no_year_end_goes_by_its_title():
    read = metadata("Harbor Quill AG", "Quarterly Statement Q3 2024", "For the three months ended September 30, 2024")
    assert (read.fiscal_year, read.fiscal_quarter) == (2024, 3)
