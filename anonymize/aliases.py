"""Everything random in a build: aliases, their order, the split and the opaque names."""

import hashlib
import hmac
import secrets
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from itertools import count
from typing import Self

from anonymize.config import Split
from scoring.core.sets import SetKind

# Without vowels an alias is never a word, and after a G no spreadsheet takes it for a date or number.
ALPHABET = "0123456789BCDFGHJKLMNPQRSTVWXZ"
ALIAS_LENGTH = 7


@dataclass(frozen=True)
class Secret:
    """Each choice is a keyed hash of the thing chosen for, so the sources' order cannot show."""

    key: bytes

    @classmethod
    def new(cls, seed: int | str | None) -> Self:
        return cls(secrets.token_bytes(32) if seed is None else hashlib.sha256(f"seed {seed}".encode()).digest())

    def shuffled(self, purpose: str, names: Iterable[str]) -> list[str]:
        return sorted(names, key=lambda name: self._hash(purpose, name))

    def aliases(self, genes: Iterable[str], real_names: Iterable[str]) -> dict[str, str]:
        """Random aliases rather than numbered ones, so a file made for another build is refused."""
        taken, aliases = {name.upper() for name in real_names}, {}
        for gene in sorted(genes):
            hashes = (self._hash(f"alias {attempt}", gene)[:ALIAS_LENGTH] for attempt in count())
            candidates = ("G" + "".join(ALPHABET[byte % len(ALPHABET)] for byte in digest) for digest in hashes)
            aliases[gene] = next(alias for alias in candidates if alias not in taken)
            taken.add(aliases[gene])
        return aliases

    def split(self, genes: Collection[str], shares: Split) -> dict[str, SetKind]:
        held_out = round(len(genes) * shares.held_out)
        live = round(held_out * shares.live)
        return {
            gene: SetKind.LIVE if place < live else SetKind.HELD_OUT if place < held_out else SetKind.TRAINING
            for place, gene in enumerate(self.shuffled("split", genes))
        }

    def _hash(self, purpose: str, name: str) -> bytes:
        return hmac.digest(self.key, f"{purpose}\0{name}".encode(), "sha256")
