"""Reading a table's figures, with Indian or Western grouping and either decimal mark."""

import pandas as pd

from cropyield_core.errors import Question
from cropyield_core.names import choose

_STYLES = {"point": (",", "."), "comma": (".", ",")}


def read_numbers(cells: pd.DataFrame, separator: str, decimal: str | None = None) -> pd.DataFrame:
    """`cells` is indexed by line. What is no number is NaN.

    `1,234` can be read two ways, so it follows the table's figures that can be read only one way.
    """
    text = pd.concat([column for _, column in cells.items()]).str.replace("[ '\u00a0\u202f]", "", regex=True)
    text = text.str.replace("\u2212", "-")
    point, comma = (_read(text, *marks) for marks in _STYLES.values())
    two_ways = (point.notna() & comma.notna() & (point != comma)).to_numpy()
    if decimal is None and two_ways.any():
        shown = [style for style, other in zip(_STYLES, (comma, point), strict=True) if _only_one(point, comma, other)]
        if len(shown) == 2 or (not shown and separator == ";"):
            first = text[two_ways].sort_index().head(1)
            raise Question(
                f"Line {first.index[0]}: in '{first.iloc[0]}' the mark could be a decimal one or a thousands one.",
                "decimal",
                _STYLES,
            )
        decimal = shown[0] if shown else "point"
    first, second = (comma, point) if choose("decimal mark", decimal or "point", _STYLES) == "comma" else (point, comma)
    values = first.where(first.notna(), second.to_numpy()).to_numpy()
    return pd.DataFrame(values.reshape(cells.shape[::-1]).T, cells.index, cells.columns)


def _only_one(point: pd.Series, comma: pd.Series, failed: pd.Series) -> bool:
    return bool((failed.isna() & (point.notna() | comma.notna())).any())


def _read(text: pd.Series, group: str, mark: str) -> pd.Series:
    whole = rf"([0-9]+|[1-9][0-9]{{0,2}}([{group}][0-9]{{2,3}})*[{group}][0-9]{{3}})"
    valid = text.str.fullmatch(rf"[+-]?({whole}([{mark}][0-9]*)?|[{mark}][0-9]+)([eE][+-]?[0-9][0-9]?)?")
    plain = text.where(valid).str.replace(group, "").str.replace(mark, ".")
    return plain.astype("float64[pyarrow]").astype(float)
