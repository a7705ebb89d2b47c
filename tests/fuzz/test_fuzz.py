import pytest

from tests.fuzz.run import fuzz
from tests.fuzz.targets import targets


@pytest.mark.parametrize("name", targets())
def test_any_input_gives_a_result_or_a_refusal(name, tmp_path):
    outcomes, faults = fuzz(name, seed=0, cases=150, folder=tmp_path)
    assert not faults
    assert outcomes["read"]
    assert outcomes["refused"]
