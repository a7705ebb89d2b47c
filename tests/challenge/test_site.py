import pytest
from django.core.management import call_command

from challenge.web.tags import percent


@pytest.mark.django_db
def test_the_migrations_match_the_models():
    call_command("makemigrations", "--check", "--dry-run")


def test_the_api_schema_is_valid_and_complete(tmp_path):
    call_command("spectacular", "--validate", "--fail-on-warn", "--file", tmp_path / "schema.yaml")
    assert "/api/v1/challenges/{slug}/rounds/{number}/edit/" in (tmp_path / "schema.yaml").read_text()


def test_a_misspelled_field_is_refused_rather_than_ignored(world):
    assert world.post("organizer", "rounds/1/edit/", 400, dedline="2030-01-01T00:00") == {
        "dedline": ["There is no such field."]
    }


def test_pages_allow_no_inline_or_foreign_script(world):
    assert "default-src 'self'" in world.client("anonymous").get("/")["Content-Security-Policy"]


def test_an_unknown_api_route_answers_in_json(world):
    assert "no such route" in world.get("anonymous", "/nothing/", 404)["detail"]


def test_a_percentage_is_rounded_but_never_up_to_half_or_all():
    assert list(map(percent, (2 / 3, 0.499, 0.5, 0.504, 0.999, 1))) == ["67%", "49%", "50%", "50%", "99%", "100%"]
