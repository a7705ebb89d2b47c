"""Install the wheel outside the checkout, run its demo, and check one page of each kind."""

import re
import sys
from pathlib import Path
from urllib.parse import urlsplit
from zipfile import ZipFile

import pytest
from axe_playwright_python.sync_playwright import Axe
from django.urls import resolve
from playwright.sync_api import expect

from tests.stack.services import wait_for
from tests.stack.site import ROOT, Site
from tests.stack.visitor import Visitor

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("demo")]
VIEWS = (("light", 1280), ("dark", 390))


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    uv, site = [Path(sys.executable).with_name("uv")], Site(tmp_path_factory.mktemp("demo"))
    del site.env["PYTHONPATH"]
    site.run("venv", "--python", sys.executable, "venv", program=uv)
    site.run("build", "--wheel", "--out-dir", ".", ROOT, program=uv)
    site.wheel = next(site.folder.glob("*.whl"))
    site.run(
        "pip",
        "install",
        "--python",
        "venv",
        "--compile-bytecode",
        "-c",
        ROOT / "constraints.txt",
        site.wheel,
        program=uv,
    )
    site.program = [site.folder / "venv/bin/funcarena"]
    return site


@pytest.fixture(scope="module")
def demo(installed):
    with installed as site:
        site.env["TMPDIR"] = str(site.folder)
        site.web = site.start("demo", "--port", site.port)
        wait_for(lambda: "Ctrl-C" in site.web.log.read_text() or site.web.process.poll() is not None, "the demo", 400)
        assert site.web.process.poll() is None, site.web.log.read_text()
        yield site


def test_the_wheel_holds_only_the_four_packages(installed):
    with ZipFile(installed.wheel) as wheel:
        names = wheel.namelist()
    assert {name.partition("/")[0] for name in names if "dist-info" not in name} == {
        "anonymize",
        "challenge",
        "funcarena",
        "scoring",
    }
    assert "funcarena/py.typed" in names


def test_the_installed_command_builds_and_scores(installed, sources):
    installed.run("build", sources, "--out", "built")
    installed.run("predict", "straw-man", "built/release", "--out", "p.tsv")
    assert "held-out: 72 genes" in installed.run("score", "built", "p.tsv", "--out", "results")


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


@pytest.mark.parametrize(
    ("roles", "kinds"), [(["team"], 12), pytest.param([None, "team", "organizer"], 45, marks=pytest.mark.long)]
)
def test_every_kind_of_page_passes_axe_and_fits_a_phone(demo, browser, roles, kinds):
    seen, faults = set(), []
    for role in roles:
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
    assert len(seen) > kinds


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
    expect(page.locator('.opblock-summary-path[data-path="/api/v1/challenges/"]').first).to_be_visible()
