"""An entry's scores, as genes × terms in the release's order."""

from typing import Any

import numpy as np

type Scores = np.ndarray[Any, Any]
