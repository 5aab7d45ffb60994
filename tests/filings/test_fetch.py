"""`finrag fetch`, against a loopback server that plays EDGAR."""

import json

import pytest

from finrag.errors import InputError, ServiceError
from finrag.filings import read_filing
from finrag.filings.edgar import Edgar, fetch_filings
from finrag.filings.edgar.edgar_client import ATTEMPTS
from tests.filings.test_formats import TYPED, submission
from tests.serving import Handler, serving

SENDER = "Ada Lovelace ada@example.com"
LISTING = "/submissions/CIK0000000007.json"
FOLDER = "/Archives/edgar/data/7/000000000724000001"
REPORT = f"{FOLDER}/report.htm"
CUT_SHORT = "cut short"


class Archive(Handler):
    def get(self):
        server = self.server
        server.requests.append((self.path, self.headers["User-Agent"]))
        fault = server.faults[self.path].pop(0) if server.faults.get(self.path) else None
        body = server.files.get(self.path)
        headers = {"Content-Length": str(len(body or b"") + (fault == CUT_SHORT))}
        headers |= {"Retry-After": "7"} if fault == 429 else {}
        self.answer(fault if isinstance(fault, int) else 404 if body is None else 200, body or b"", headers)


def page(*filings):
    columns = ("accessionNumber", "form", "filingDate", "reportDate", "items", "primaryDocument")
    return dict(zip(columns, zip(*filings, strict=True), strict=True))


def listing(*filings):
    return json.dumps({"filings": {"recent": page(*filings), "files": []}}).encode()


def index_page(**names):
    rows = (f'<tr><td>1</td><td></td><td><a href="/x/{n}.htm">{n}</a></td><td>{k}</td></tr>' for n, k in names.items())
    return f"<html><body><table>{''.join(rows)}</table></body></html>".encode()


@pytest.fixture
def server():
    with serving(Archive, requests=[], faults={}, pauses=[]) as server:
        server.files = {
            LISTING: listing(("0000000007-24-000001", "10-K", "2024-02-20", "2023-12-31", "", "report.htm")),
            REPORT: b"<html>report</html>",
        }
        yield server


@pytest.fixture
def recorded(server, shared_data):
    folder = shared_data / "edgar"
    server.files["/files/company_tickers.json"] = (folder / "company_tickers.json").read_bytes()
    for path in folder.glob("submissions_*"):
        server.files["/" + path.name.replace("_", "/")] = path.read_bytes()
    return folder


@pytest.fixture
def fetch(server, tmp_path):
    def run(company="7", form="10-K", count=1):
        with Edgar(SENDER, server.url, sleep=server.pauses.append) as edgar:
            return list(fetch_filings(edgar, company, tmp_path / "out", form, count))

    return run


def test_the_command_saves_the_latest_10k_once(server, recorded, cli, tmp_path):
    server.files["/Archives/edgar/data/320193/000032019325000079/aapl-20250927.htm"] = b"<html>Apple</html>"
    env = {"FINRAG_EDGAR_URL": server.url, "FINRAG_EDGAR_USER_AGENT": SENDER}

    first, second = (cli("fetch", "aapl", "--json", env=env).rows for _ in range(2))

    assert (tmp_path / "filings" / "AAPL_10-K_2025-09-27_000079.htm").read_bytes() == b"<html>Apple</html>"
    assert [(row["period"], row["downloaded"]) for row in first + second] == [
        ("2025-09-27", True),
        ("2025-09-27", False),
    ]
    assert {agent for _, agent in server.requests} == {SENDER}
    assert not any("submissions-001" in path for path, _ in server.requests)


def test_older_pages_are_read_when_the_recent_list_runs_out(server, recorded, fetch):
    recent = json.loads(server.files["/submissions/CIK0000320193.json"])["filings"]["recent"]
    for accession, form, name in zip(recent["accessionNumber"], recent["form"], recent["primaryDocument"], strict=True):
        server.files[f"/Archives/edgar/data/320193/{accession.replace('-', '')}/{name}"] = form.encode()
    older = page(
        ("0000320193-98-000002", "10-K/A", "1998-01-23", "", "", ""),
        ("0000320193-97-000001", "10-K405", "1997-12-05", "", "", ""),
    )
    server.files["/submissions/CIK0000320193-submissions-001.json"] = json.dumps(older).encode()
    server.files["/Archives/edgar/data/320193/0000320193-97-000001.txt"] = b"old"

    *newer, oldest = fetch("AAPL", "10k", count=99)

    assert [fetched.path.read_bytes() for fetched in newer] == [b"10-K"] * recent["form"].count("10-K")
    assert oldest.path.name == "AAPL_10-K405_1997-12-05_000001.txt"


def test_an_8k_is_the_release_attached_to_item_2_02(server, recorded, fetch):
    server.files["/submissions/CIK0000796343.json"] = listing(
        ("0000796343-23-000090", "8-K", "2023-04-24", "2023-04-20", "5.07", "vote.htm"),
        ("0000796343-23-000044", "8-K", "2023-03-15", "2023-03-15", "2.02,9.01", "adbe-20230315.htm"),
    )
    folder, index = "/Archives/edgar/data/796343/000079634323000044", "0000796343-23-000044-index.html"
    server.files[f"{folder}/{index}"] = (recorded / index).read_bytes()
    server.files[f"{folder}/adbeex991q123.htm"] = b"release"

    assert [fetched.path.read_bytes() for fetched in fetch("ADBE", "8-K", count=2)] == [b"release"]


def test_a_10k_with_its_statements_in_ex_13_comes_as_the_full_submission(server, fetch):
    server.files[f"{FOLDER}/0000000007-24-000001-index.html"] = index_page(report="10-K", annual="EX-13")
    server.files[f"{FOLDER}/0000000007-24-000001.txt"] = b"everything"

    assert fetch()[0].path.read_bytes() == b"everything"


@pytest.mark.parametrize("form", ["40-F", "40-F/A", "6-K"])
def test_a_foreign_filers_cover_comes_with_the_figures_in_its_exhibits(server, fetch, form):
    documents = {form: "See the exhibits.", "EX-99.1": "We make pens.", "EX-99.2": TYPED, "EX-99.10": "We consent."}
    server.files[LISTING] = listing(("0000000007-24-000001", form, "2024-02-20", "2023-12-31", "", "report.htm"))
    server.files[f"{FOLDER}/0000000007-24-000001-index.html"] = index_page(report=form, accounts="EX-99.2")
    server.files[f"{FOLDER}/0000000007-24-000001.txt"] = submission(**documents).replace("10-K", form).encode()

    filing = read_filing(fetch(form=form)[0].path)

    assert 4_812_000 in {cell.quantity.value for block in filing.tables for cell in block.table.cells}
    assert filing.pages == len(documents)


@pytest.mark.parametrize(("form", "tables"), [("8-K", 1), ("10-K", 0), ("10-Q/A", 0)])
def test_later_exhibits_are_read_unless_they_may_be_an_investees(tmp_path, form, tables):
    (path := tmp_path / "full.txt").write_text(submission(**{form: "We make pens.", "EX-99.2": TYPED}))

    assert len(list(read_filing(path).tables)) == tables


@pytest.mark.parametrize(("form", "exhibit"), [("6-K", "GRAPHIC"), ("10-K", "EX-99.1")])
def test_a_filing_that_holds_its_own_figures_comes_alone(server, fetch, form, exhibit):
    server.files[LISTING] = listing(("0000000007-24-000001", form, "2024-02-20", "2023-12-31", "", "report.htm"))
    index = index_page(report=form, other=exhibit).replace(b"<td></td>", "<td>Société</td>".encode("cp1252"))
    server.files[f"{FOLDER}/0000000007-24-000001-index.html"] = index

    assert fetch(form=form)[0].path.read_bytes() == b"<html>report</html>"


def test_requests_are_spaced_out(server, fetch, monkeypatch):
    monkeypatch.setattr("finrag.filings.edgar.edgar_client.time", type("Stopped", (), {"monotonic": lambda: 100.0}))
    fetch()

    assert len(server.pauses) == len(server.requests) == 3
    assert all(pause > 1 / 10 for pause in server.pauses[1:])


def test_passing_faults_are_retried_and_retry_after_is_obeyed(server, fetch):
    server.faults = {LISTING: [429, 503], REPORT: [CUT_SHORT]}

    assert fetch()[0].path.read_bytes() == b"<html>report</html>"
    assert 7 in server.pauses


@pytest.mark.parametrize(
    ("faults", "message"),
    [([CUT_SHORT] * ATTEMPTS, "did not deliver"), ([500] * ATTEMPTS, "HTTP 500"), ([403], "User-Agent")],
)
def test_a_failed_download_leaves_no_file(server, fetch, tmp_path, faults, message):
    server.faults = {REPORT: list(faults)}

    with pytest.raises(ServiceError, match=message):
        fetch()
    assert not list(tmp_path.glob("out/*"))


def test_a_reply_that_is_not_the_list_is_named(server, fetch):
    server.files[LISTING] = b"<html>Down for maintenance</html>"

    with pytest.raises(ServiceError, match="not the list"):
        fetch()


@pytest.mark.parametrize(
    ("company", "form", "message"),
    [
        ("NOSUCH", "10-K", "no ticker"),
        ("8", "10-K", "no filer"),
        ("7", "10-Q", "no 10-Q"),
        ("7", "annual", "not a form"),
        ("brk.b", "10-K", "CIK 1067983"),
    ],
)
def test_what_edgar_lacks_is_the_users_error(recorded, fetch, company, form, message):
    with pytest.raises(InputError, match=message):
        fetch(company, form)


@pytest.mark.parametrize("sender", [None, "Ada", "ada@example.com", "Åda Lovelace ada@example.com"])
def test_a_name_and_an_address_are_required(server, sender):
    with pytest.raises(InputError, match="e-mail"):
        Edgar(sender, server.url)
