"""Reads IMD's one-degree daily temperature grids."""

from pathlib import Path

import numpy as np
import pandas as pd

from cropyield_core.errors import CropyieldError

SIDE = 31
SOUTH, WEST = 7.5, 67.5
_MISSING_ABOVE = 99


def read_grid(path: Path, year: int) -> pd.DataFrame:
    """°C, with a row a day and a column for each cell that has values. Cells count east, then north."""
    days = pd.date_range(f"{year}-01-01", f"{year}-12-31", unit="s", name="date")
    if path.stat().st_size != 4 * len(days) * SIDE**2:
        raise CropyieldError(f"{path.name} is not {len(days)} days of {SIDE} by {SIDE} four-byte values.")
    values = np.fromfile(path, "<f4").reshape(len(days), SIDE**2)
    grid = pd.DataFrame(np.where(values < _MISSING_ABOVE, values, np.nan), index=days).rename_axis(columns="cell")
    return grid.dropna(axis="columns", how="all")


def cell_centres(cells: pd.Index) -> pd.DataFrame:
    return pd.DataFrame({"latitude": SOUTH + cells // SIDE, "longitude": WEST + cells % SIDE}, index=cells)
