"""Someone at a browser, who goes by what the pages say."""

import re

from playwright.sync_api import expect

from tests.stack.services import wait_for

PASSWORD = "correct horse battery"


class Visitor:
    def __init__(self, browser, site, **options):
        self.site, self.page = site, browser.new_context(base_url=site.url, **options).new_page()
        self.faults = []
        self.page.on("pageerror", lambda error: self.faults.append(error))
        self.page.on("console", lambda line: "Content Security Policy" in line.text and self.faults.append(line.text))

    def set_up_site(self):
        self.page.goto(self.site.printed_link(r"http://\S+/setup/\S+"))
        self.send("Create the administrator", {"E-mail address": "organizer@example.org", "Password": PASSWORD})

    def sign_up(self, name):
        self.page.goto("/")
        self.follow("Sign up")
        self.send("Sign Up", {"Email:": f"{name}@example.org", "Password:": PASSWORD})
        self.page.goto(
            self.site.printed_link(rf"(?s)E-mail to {name}@example.org: [^\n]*Confirm.*?(http://\S+confirm-email\S+)")
        )
        self.send("Confirm")

    def found_team(self, challenge, name):
        self.page.goto(challenge)
        self.follow("Take part")
        self.send("Create team", {"Team name": name, "My team accepts these rules": True})

    def upload(self, file, outcome="Scored", **texts):
        self.follow("My team")
        self.send("Upload", {"Prediction file": [file], **texts})
        self.page.wait_for_url(re.compile(r"/submissions/\d+/$"))
        expect(self.page.locator("#status .badge").first).to_have_text(outcome)

    def follow(self, *links):
        for text in links:
            self.page.get_by_role("link", name=text, exact=True).last.click()

    def send(self, button, fields=None):
        for label, value in (fields or {}).items():
            field = self.page.get_by_label(label, exact=True)
            if isinstance(value, list):
                field.set_input_files(value)
            elif value is True:
                field.check()
            else:
                field.fill(value)
        self.page.locator("main").get_by_role("button", name=button, exact=True).click()

    def sees(self, text):
        expect(self.page.locator("main")).to_contain_text(text)
        assert not self.faults

    def reloads_until(self, text):
        wait_for(lambda: self.page.reload() and text in self.page.inner_text("main"), text, 240, 1)

    def board(self):
        """The text of each cell, by entry."""
        rows = self.page.locator(".board tbody tr").all()
        return {
            row.locator("th a").inner_text(): [cell.split() for cell in row.locator("td").all_inner_texts()]
            for row in rows
        }
