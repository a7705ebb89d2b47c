"""Crawl the demo, and check one page of each kind."""

import re
from urllib.parse import urlsplit

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve

from tests.stack.site import Site
from tests.stack.visitor import Visitor

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("demo")]
VIEWS = (("light", 1280), ("dark", 390))


@pytest.fixture(scope="module")
def demo(tmp_path_factory):
    with Site(tmp_path_factory.mktemp("demo")) as site:
        site.env["TMPDIR"] = str(site.folder)
        site.web = site.start("demo", "--port", site.port)
        site.printed_link("Ctrl-C")
        yield site


def sign_in_by_keyboard(visitor, role):
    password = visitor.site.printed_link(rf"{role}@example.org with the password (\S+)")
    visitor.page.goto("/accounts/login/")
    for target, text in (("#id_login", f"{role}@example.org"), ("#id_password", password)):
        tab_to(visitor.page, visitor.page.locator(target))
        visitor.page.keyboard.type(text)
    with visitor.page.expect_navigation():
        visitor.page.keyboard.press("Enter")


def tab_to(page, target):
    for _ in range(80):
        page.keyboard.press("Tab")
        if target.evaluate("element => element === document.activeElement"):
            return
    pytest.fail(f"Tab never reaches {target}")


def test_every_kind_of_page_passes_axe_and_fits_a_phone(demo, browser):
    seen, faults = set(), []
    for role in (None, "team", "organizer"):
        visitor, waiting, visited = Visitor(browser, demo), ["/"], set()
        if role:
            sign_in_by_keyboard(visitor, role)
        while waiting:
            path, page = waiting.pop(), visitor.page
            match = resolve(path)
            if (match.route, match.kwargs.get("slug")) in visited or path.startswith("/api/"):
                continue
            visited.add((match.route, match.kwargs.get("slug")))
            response = page.request.get(path)
            assert response.ok, f"{role} follows a link to {path}, and gets {response.status}"
            if not response.headers["content-type"].startswith("text/html"):
                continue
            page.goto(path)
            links = page.eval_on_selector_all("a[href]", "links => links.map(link => link.href)")
            waiting += [urlsplit(link).path for link in links if link.startswith(demo.url)]
            if (kind := resolve(urlsplit(page.url).path).route) not in seen:
                seen.add(kind)
                faults += [f"{path}: {fault}" for fault in faults_of(page)]
        faults += visitor.faults
    assert not faults, "\n".join(map(str, faults))
    assert len(seen) > 45


def faults_of(page):
    for scheme, width in VIEWS:
        page.emulate_media(color_scheme=scheme)
        page.set_viewport_size({"width": width, "height": 800})
        for violation in Axe().run(page).response["violations"]:
            yield f"{scheme}: {violation['id']} at {violation['nodes'][0]['html'][:120]}"
        if page.evaluate("document.documentElement.scrollWidth") > width:
            yield f"wider than {width} pixels"


def test_a_team_submits_by_keyboard_alone(demo, browser):
    visitor = Visitor(browser, demo)
    page = visitor.page
    sign_in_by_keyboard(visitor, "team")
    for text in ("Simulated organism II", "Submit predictions"):
        tab_to(page, page.get_by_role("link", name=text, exact=True))
        with page.expect_navigation():
            page.keyboard.press("Enter")
    tab_to(page, page.get_by_label("Prediction file"))
    page.get_by_label("Prediction file").set_input_files(demo.printed_link(r"(/\S+\.parquet)"))
    tab_to(page, page.get_by_role("button", name="Upload", exact=True))
    page.keyboard.press("Enter")
    page.wait_for_url(re.compile(r"/submissions/\d+/$"))
    visitor.sees("SHA-256")


def test_the_api_documentation_opens(demo, browser):
    page = Visitor(browser, demo).page
    page.goto("/api/v1/docs/")
    assert "/api/v1/challenges/" in page.locator(".opblock-summary-path", has_text="challenges").first.inner_text()
