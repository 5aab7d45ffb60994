"""The Chromium on PATH, kept from everything but files and loopback."""

import shutil
from contextlib import contextmanager
from urllib.parse import urlsplit

import pytest
from playwright.sync_api import sync_playwright

QUIET = (
    *("--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"),
    *("--disable-quic", "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"),
)


@contextmanager
def chromium():
    if not (program := shutil.which("chromium")):
        pytest.skip("chromium is not on PATH")
    with sync_playwright() as playwright, playwright.chromium.launch(executable_path=program, args=QUIET) as browser:
        yield browser


@contextmanager
def open_page(browser, url, width=1280, height=900, **options):
    """`page.requested` lists every address that the page asked for, and `page.complaints` the console's errors."""

    def gate(route):
        address = urlsplit(route.request.url)
        local = address.scheme == "file" or address.hostname == "127.0.0.1"
        route.continue_() if local else route.abort()

    with browser.new_context(
        viewport={"width": width, "height": height}, service_workers="block", **options
    ) as context:
        context.route("**/*", gate)
        page = context.new_page()
        page.requested, page.complaints = [], []
        page.on("request", lambda request: page.requested.append(request.url))
        page.on("console", lambda message: message.type == "error" and page.complaints.append(message.text))
        page.goto(url, timeout=120_000)
        yield page
