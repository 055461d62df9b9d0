"""Where districts lie. The polygons themselves stay in `assets/map`, for the browser to fetch."""

from functools import cache

import pandas as pd

from cropyield_core.bundled import ASSETS

MAP_FOLDER = ASSETS / "map"


@cache
def polygon_table() -> pd.DataFrame:
    """Each polygon's inner point, bounds and land area, by the id of the district it draws."""
    return pd.read_csv(ASSETS / "polygons.csv", index_col="district_id")
