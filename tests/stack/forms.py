"""Someone who uses the site's forms over plain HTTP, which is quicker than a browser."""

import httpx

PASSWORD = "correct horse battery"


class FormUser:
    def __init__(self, site):
        self.site, self.http = site, httpx.Client(base_url=site.url, follow_redirects=True, timeout=60)

    def send(self, page, **fields):
        self.http.get(page).raise_for_status()
        return self.http.post(page, data=fields | {"csrfmiddlewaretoken": self.http.cookies["csrftoken"]})

    def sign_up(self, address):
        return self.send("/accounts/signup/", email=address, password1=PASSWORD).raise_for_status()

    def confirm_printed_link(self, address):
        link = self.site.printed_link(rf"(?s)E-mail to {address}: [^\n]*Confirm.*?(http://\S+confirm-email\S+)")
        self.send(link).raise_for_status()

    def signed_in_as(self):
        return self.http.get("/api/v1/account/").json().get("email")

    def new_token(self):
        headers = {"X-CSRFToken": self.http.cookies["csrftoken"]}
        reply = self.http.post("/api/v1/account/tokens/", json={"name": "tests"}, headers=headers)
        return reply.raise_for_status().json()["secret"]
