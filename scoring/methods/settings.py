"""Check the settings that a method is given."""

from math import inf, isfinite
from numbers import Integral, Real

from scoring.errors import InputError


def check_setting(name: str, value: object, valid: bool, allowed: str) -> None:
    if not valid:
        raise InputError(f"the setting {name} must be {allowed}, not {value!r}")


def check_count(name: str, value: object, least: int = 1) -> None:
    check_setting(name, value, isinstance(value, Integral) and int(value) >= least, f"a whole number from {least} up")


def check_number(name: str, value: object, *, most: float = inf, may_be_zero: bool = False) -> None:
    valid = isinstance(value, Real) and isfinite(value) and (0 < float(value) <= most or (may_be_zero and value == 0))
    allowed = f"a number {'from' if may_be_zero else 'above'} 0" + (f" up to {most:g}" if most < inf else "")
    check_setting(name, value, valid, allowed)
