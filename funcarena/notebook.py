"""How the library's objects show themselves."""

from abc import ABC, abstractmethod
from html import escape

lazy import pandas as pd


class ShownAsTable(ABC):
    """A title and a table, as text at a prompt and as HTML in a notebook."""

    @abstractmethod
    def _summary(self) -> tuple[str, pd.DataFrame]: ...

    def __repr__(self) -> str:
        title, table = self._summary()
        return title if table.empty else f"{title}\n{table.to_string(index=False, na_rep='–', float_format=_rounded)}"

    def _repr_html_(self) -> str:
        title, table = self._summary()
        rows = "" if table.empty else table.to_html(index=False, na_rep="–", float_format=_rounded)
        return f"<p>{escape(title)}</p>{rows}"


def _rounded(value: float) -> str:
    return f"{value:.3f}"
