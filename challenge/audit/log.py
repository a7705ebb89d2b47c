from django.contrib.auth.base_user import AbstractBaseUser
from django.db.models import Model

from challenge.audit.models import Event


def record(challenge: Model | None, actor: AbstractBaseUser | None, action: str, detail: object = "") -> None:
    """No actor means the site itself, or a command run on its machine."""
    who = actor.get_username() if actor else "site"
    Event.objects.create(challenge_id=challenge.pk if challenge else None, actor=who, action=action, detail=str(detail))
