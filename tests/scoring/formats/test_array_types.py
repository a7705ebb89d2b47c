import numpy as np
import pytest

from scoring.core.axis import Axis
from scoring.formats.predictions.read import read_predictions
from scoring.formats.predictions.write import write_predictions


@pytest.mark.parametrize("ending", [".tsv", ".parquet"])
@pytest.mark.parametrize("kind", [bool, "u1", "i8", "f2", "f4", ">f8"])
def test_an_array_of_any_type_is_written_as_its_numbers(tmp_path, ending, kind):
    genes, terms, scores = Axis(["Aß", "B", "C"]), Axis(["T:1", "T:2"]), [[1, 0], [0, 1], [1, 1]]
    write_predictions(tmp_path / f"p{ending}", np.array(scores, kind), genes, terms)
    assert read_predictions(tmp_path / f"p{ending}", genes, terms).dense().tolist() == scores
