import pytest

from scoring.core.standard import Standard
from scoring.studies.sheet import LaboratoryOrder, laboratory_sheet


@pytest.fixture(scope="session")
def plates():
    """The sheet for that many plates, with the mutants m0, m1 and so on."""

    def lay_out(count):
        ranking = {f"m{number}": -number for number in range(12 * count)}
        standard = Standard({"known": frozenset("x")}, frozenset(ranking))
        return laboratory_sheet(standard, ranking, LaboratoryOrder(count, controls=0)).tables["plates"]

    return lay_out
