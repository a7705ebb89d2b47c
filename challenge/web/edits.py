"""An edit carries only what the person changed, and never silently undoes what someone else did meanwhile."""

from datetime import UTC, datetime
from typing import Any, ClassVar

from django.core import signing
from django.core.exceptions import BadRequest, ObjectDoesNotExist
from django.http import Http404
from django.utils.text import normalize_newlines

from challenge.refusal import Refused
from challenge.web.actions import ChallengeAction, Done

SEEN = "seen"
UNCHANGED = Done("Nothing was changed.")


class Edit(ChallengeAction):
    """`seen` holds the values that the person started from. The page sends them back with the form."""

    all_or_nothing: ClassVar[bool] = False
    """Whether the fields make one statement, so that two people's changes must not be mixed."""

    def stored(self) -> dict[str, Any]:
        """Each field's value, read anew from the database."""
        raise NotImplementedError

    def change(self, **changes: Any) -> Done:
        """Called under the challenge's lock, with the fields that the person changed."""
        raise NotImplementedError

    def start_from(self, stored: dict[str, Any]) -> None:
        self.initial = stored

    def unchanged(self) -> Done:
        return UNCHANGED

    def shown(self, name: str, value: Any) -> str:
        """A stored value, for a message."""
        return ("no", "yes")[value] if isinstance(value, bool) else str(value)

    def locate(self, **keys: Any) -> None:
        super().locate(**keys)
        try:
            stored = self.stored()
        except ObjectDoesNotExist:
            raise Http404 from None
        self.seen = _plain(stored)
        self.start_from(stored)
        if sent := self.data.get(SEEN):
            try:
                self.seen = self.seen | signing.loads(sent, salt=SEEN)
            except signing.BadSignature:
                raise BadRequest("This form is damaged. Reload its page.") from None

    def context(self) -> dict[str, Any]:
        return super().context() | {SEEN: signing.dumps(self.seen, salt=SEEN, compress=True)}

    def perform(self, **fields: Any) -> Done:
        wanted = _plain(fields)
        changed = {name for name in wanted if wanted[name] != self.seen[name]}
        carried = set(wanted) if self.all_or_nothing and changed else changed
        with self.challenge.locked():
            stored = self.stored()
            now = _plain(stored)
            if clashes := [name for name in wanted if name in carried and now[name] != self.seen[name]]:
                self._refuse_unless_alike(clashes, wanted, stored)
            changes = {name: fields[name] for name in wanted if name in carried}
            return self.change(**changes) if any(now[name] != wanted[name] for name in changes) else self.unchanged()

    def _refuse_unless_alike(self, clashes: list[str], wanted: dict[str, Any], stored: dict[str, Any]) -> None:
        now = _plain(stored)
        if not (
            differing := [name for name in (wanted if self.all_or_nothing else clashes) if now[name] != wanted[name]]
        ):
            return
        # They have now been shown these, so the same form goes through when it is sent again.
        self.seen |= {name: now[name] for name in clashes}
        theirs = " ".join(f"{self[name].label} is now “{self.shown(name, stored[name])}”." for name in differing)
        raise Refused(f"Nothing was saved: someone else changed this meanwhile. {theirs} To replace that, save again.")


def _plain(values: dict[str, Any]) -> dict[str, Any]:
    """As JSON can hold them, and equal wherever they mean the same."""

    def plain(value: Any) -> Any:
        if isinstance(value, datetime):
            return value.astimezone(UTC).isoformat()
        return normalize_newlines(value).strip() if isinstance(value, str) else value

    return {name: plain(value) for name, value in values.items()}
