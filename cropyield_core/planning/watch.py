"""The districts that stand to lose most."""

import pandas as pd

from cropyield_core.planning.view import MapView
from cropyield_core.yields import normals

RANKINGS = {"tonnes": "shortfall_t", "percent": "shortfall_pct"}
LEAST_AREA_HA = 1000
"""For the ranking in percent, which a few plots would otherwise head."""
DEFINITION = (
    "Expected shortfall is forecast area times the amount by which yield is expected to fall below normal. Good "
    f"outcomes count as none, so it is above zero even where the forecast beats normal. {normals.DEFINITION}"
)


def watch_list(view: MapView, by: str = "tonnes", top: int = 10) -> pd.DataFrame:
    rows = view.in_view.dropna(subset="shortfall_t")
    if by == "percent":
        rows = rows[rows.area_ha >= LEAST_AREA_HA]
    rows = rows.nlargest(top, RANKINGS[by])
    return rows.assign(rank=range(1, len(rows) + 1))
