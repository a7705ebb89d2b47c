"""The upload form when things go wrong, in a real browser."""

import os
import re

import pytest
from playwright.sync_api import expect

from tests.stack.services import wait_for
from tests.stack.site import Site
from tests.stack.visitor import PASSWORD, Visitor

pytestmark = [pytest.mark.stack, pytest.mark.xdist_group("upload form")]
ONE_UPLOAD = re.compile(r"/uploads/[0-9a-f-]+$")
RECEIPT = re.compile(r"/submissions/\d+/$")


@pytest.fixture(scope="module")
def site(tmp_path_factory, built):
    with Site(tmp_path_factory.mktemp("form")) as site:
        site.people("organizer")
        site.publish(built.path)
        site.serve()
        yield site


@pytest.fixture
def team(site, browser, request):
    visitor = Visitor(browser, site)
    visitor.name = f"team{request.node.location[1]}"
    visitor.sign_up(visitor.name)
    visitor.found_team("/challenges/sim/", visitor.name)
    visitor.sees("Your team is ready")
    return visitor


def hold_chunks(page):
    """They get neither through nor any answer. Returns the list of those that are held."""
    held = []
    page.route(ONE_UPLOAD, lambda route: held.append(route) if route.request.method == "PATCH" else route.fallback())
    return held


def begin(team, file, **texts):
    held = hold_chunks(team.page)
    team.send("Upload", {"Prediction file": [file], **texts})
    wait_for(lambda: team.page.wait_for_timeout(50) or held, "the first chunk")
    return held


def test_a_stalled_upload_tries_again_by_itself(team, entry_file):
    team.page.clock.install()
    held = begin(team, entry_file)
    team.page.clock.run_for(20_500)
    team.sees("The upload has stalled. Trying again")
    wait_for(lambda: team.page.clock.run_for(500) or len(held) == 2, "the second attempt")
    held[1].fallback()
    team.page.wait_for_url(RECEIPT)


def test_an_upload_is_listed_after_a_reload_keeps_its_texts_and_can_be_cancelled(team, entry_file):
    begin(team, entry_file, **{"Outside data": "STRING"})
    team.page.reload()
    team.sees("Unfinished uploads")
    expect(team.page.get_by_label("Outside data")).to_have_value("STRING")
    begin(team, entry_file)
    team.send("Cancel")
    team.sees("Cancelled.")
    team.page.reload()
    expect(team.page.locator("main")).not_to_contain_text("Unfinished uploads")

    begin(team, entry_file, Method="First words")
    team.page.reload()
    team.page.unroute_all(behavior="ignoreErrors")
    team.upload(entry_file, Method="Second thoughts")
    team.sees("Second thoughts")


def test_an_ended_session_and_a_changed_file_say_what_to_do(team, entry_file, tmp_path):
    page, file = team.page, entry_file.copy_into(tmp_path)
    page.get_by_label("Prediction file").set_input_files(file)
    # Chromium notes a file's date only once something asks about the file.
    page.get_by_label("Prediction file").evaluate("input => input.files[0].lastModified")
    os.utime(file, (1, 1))
    team.send("Upload")
    team.sees("diffusion.tsv has changed or moved since you chose it")

    page.context.clear_cookies()
    team.send("Upload", {"Prediction file": [entry_file]})
    team.sees("Your session has ended")
    # Signing in again changes the CSRF token under the open form.
    tab = page.context.new_page()
    tab.goto("/accounts/login/")
    tab.locator("#id_login").fill(f"{team.name}@example.org")
    tab.locator("#id_password").fill(PASSWORD)
    with tab.expect_navigation():
        tab.keyboard.press("Enter")
    team.send("Upload")
    page.wait_for_url(RECEIPT)
