from challenge.accounts.models import User
from challenge.audit.models import Event
from challenge.challenges.models import Challenge


def record(challenge: Challenge | None, actor: User | None, action: str, detail: object = "") -> None:
    """No actor means the site itself, or a command run on its machine."""
    Event.objects.create(challenge=challenge, actor=actor.email if actor else "site", action=action, detail=str(detail))
