import environ
import pytest
from hypothesis import given
from hypothesis import strategies as st

from challenge.service_urls import mailer, service_url
from scoring.errors import InputError


@given(st.text("aZ0/#?@:[]&=$!+\\", min_size=1))
def test_a_password_may_hold_any_character(password):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("EMAIL_URL", f"smtp+tls://me@lab.example:{password}@mail.example.org:587")
        patch.setenv("DATABASE_URL", f"postgres://me:{password}@db.example.org/site")
        options = mailer(service_url("EMAIL_URL"))["OPTIONS"]
        database = environ.Env.db_url_config(service_url("DATABASE_URL"))
    assert (options["username"], options["host"], options["port"]) == ("me@lab.example", "mail.example.org", 587)
    assert options["password"] == database["PASSWORD"] == password


def test_an_address_in_the_query_is_not_taken_for_the_end_of_a_password(monkeypatch):
    monkeypatch.setenv("DATABASE_URL", url := "postgres://db.example.org:5432/site?user=me@lab")
    assert service_url("DATABASE_URL") == url


def test_an_encoded_password_is_decoded(monkeypatch):
    monkeypatch.setenv("EMAIL_URL", "smtp+ssl://me:a%2Fb%25@mail.example.org")
    options = mailer(service_url("EMAIL_URL"))["OPTIONS"]
    assert (options["password"], options["use_ssl"]) == ("a/b%", True)


@pytest.mark.parametrize(
    "url",
    [
        "smtp://me:secret",
        "smtp://me:secreté@host",
        "smtp://me:secret@host:port",
        "me:secret@host",
        "mail://me:secret@host",
    ],
)
def test_an_error_repeats_no_part_of_the_address(monkeypatch, url):
    monkeypatch.setenv("EMAIL_URL", url)
    with pytest.raises(InputError, match="EMAIL_URL must") as error:
        mailer(service_url("EMAIL_URL"))
    assert "secret" not in str(error.value)
