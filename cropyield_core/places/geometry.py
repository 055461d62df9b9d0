"""Where districts lie. The polygons themselves stay in `assets/map`, for the browser to fetch."""

from functools import cache

import pandas as pd

from cropyield_core.bundled import ASSETS
from cropyield_core.places.districts import district_table

MAP_FOLDER = ASSETS / "map"


@cache
def polygon_table() -> pd.DataFrame:
    """Each polygon's inner point, bounds and land area, by the id of the district it draws."""
    return pd.read_csv(ASSETS / "polygons.csv", index_col="district_id")


def grid_cells(degrees: float) -> pd.Series:
    """For each district, a number that it shares with those in the same square of latitude and longitude."""
    polygons = polygon_table()
    cells = polygons.groupby([polygons.latitude // degrees, polygons.longitude // degrees]).ngroup()
    return district_table().polygon_id.map(cells)
