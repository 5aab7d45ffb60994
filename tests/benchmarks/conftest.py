import pytest

from tests.filings.pdf.printing import BOLD, Printer


@pytest.fixture(scope="session")
def print_report():
    """Prints an invented annual report: a cover, a page of prose, an income statement and a balance sheet."""

    def print_it(path, company, year, revenue, assets):
        path.parent.mkdir(parents=True, exist_ok=True)
        printer = Printer(path)
        printer.text(60, 100, company, BOLD, 18)
        printer.text(60, 130, f"Annual Report for the fiscal year ended December 31, {year}")
        printer.next_page()
        printer.text(60, 100, "Business", BOLD, 12)
        printer.prose(60, 130, f"{company} makes lanterns in Ohio. In {year} it sold them to harbours and railways.")
        heading = ["(In millions of US dollars)", str(year), str(year - 1)]
        statements = {
            "Consolidated Statements of Income": [
                ["Revenue", f"${revenue:,}", "$1,111"],
                ["Cost of sales", "700", "650"],
                ["Gross profit", f"{revenue - 700:,}", "461"],
                ["Income tax expense", "50", "40"],
                ["Net income", f"{revenue - 750:,}", "421"],
            ],
            "Consolidated Balance Sheets": [
                ["Cash and cash equivalents", "$910", "$655"],
                ["Inventories", f"{assets - 910:,}", "2,345"],
                ["Total assets", f"{assets:,}", "3,000"],
                ["Total liabilities", "1,500", "1,400"],
                ["Total shareholders' equity", f"{assets - 1500:,}", "1,600"],
            ],
        }
        for title, rows in statements.items():
            printer.next_page()
            printer.text(60, 100, title, BOLD, 12)
            printer.table(60, 130, [heading, *rows])
        return printer.save()

    return print_it
