"""The sections under the map, for the district that is open."""

from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from cropyield_core.crops import crop_name, crop_year_label
from cropyield_core.planning.profile import DistrictProfile
from cropyield_core.planning.view import MapView
from dashboard.charts import show_chart
from dashboard.job_widgets import offer_download
from dashboard.outlook.figures import causes_figure
from dashboard.tabs import Parts, show_tabs_apart

_NUMBER = st.column_config.NumberColumn
_COLUMNS: dict[str, Any] = {
    "crop": "Crop",
    "place": "Place",
    "year": "Crop year",
    "last_record_year": "Records end",
    "area_ha": _NUMBER("Area, ha", format="%,.0f"),
    "area_pct": st.column_config.ProgressColumn("Share", format="%.0f%%", min_value=0, max_value=100),
    "change_pct": _NUMBER("Against normal", format="%+.0f%%"),
    "poor_chance": _NUMBER("Poor season", format="percent"),
    "monsoon_pct": _NUMBER("Monsoon", format="%+.0f%%"),
    "heat_c": _NUMBER("Heat", format="%+.1f °C"),
}
_YIELDS = {"yield_t_ha": "Yield", "observed_t_ha": "Yield", "low_t_ha": "Low", "high_t_ha": "High"}


def show_profile(view: MapView, district_id: int) -> None:
    profile = DistrictProfile(view, district_id)
    st.header(f"Profile of {profile.row.district}", anchor=False)
    parts: Parts = {
        "What drives this figure": partial(_causes, profile),
        "Neighbours and state": lambda: _table(profile.neighbours, view),
        "Its crops by area": partial(_crops, profile),
        "Similar past seasons": partial(_similar_seasons, profile),
    }
    with st.container(width=860):
        show_tabs_apart(parts, "profile")


def _causes(profile: DistrictProfile) -> None:
    if profile.causes.empty:
        st.caption("This needs forecasts that this release trained on several years of records.")
        return
    st.caption("What the model makes of each kind of evidence (SHAP values). They add up to the figure.")
    show_chart(causes_figure(profile.causes, profile.view.choice.unit))


def _crops(profile: DistrictProfile) -> None:
    st.caption(f"For {crop_year_label(profile.view.choice.year)}, with the weather as known.")
    _table(profile.crops.assign(crop=profile.crops.crop.map(crop_name)), profile.view, 320)


def _similar_seasons(profile: DistrictProfile) -> None:
    if profile.similar_seasons.empty:
        offer_download("These appear once the yield and weather records are downloaded.")
        return
    monsoon_pct, heat_c = profile.weather_sought
    st.caption(
        f"Those nearest to a monsoon {monsoon_pct:+z.0f}% and days {heat_c:+z.1f} °C off the usual. "
        "Weather that is not known counts as usual. Each year is set against the normal of its own time."
    )
    _table(profile.similar_seasons, profile.view)


def _table(rows: pd.DataFrame, view: MapView, height: Any = "content") -> None:
    unit = view.choice.unit
    rows = rows.assign(**{name: rows[name] * unit.per_t_ha for name in _YIELDS if name in rows})
    for name in rows.filter(["year", "last_record_year"]):
        rows[name] = rows[name].astype(object).map(crop_year_label, na_action="ignore")
    yields = {name: _NUMBER(f"{label}, {unit.label}", format=f"%,.{unit.decimals}f") for name, label in _YIELDS.items()}
    shown = rows.round({"poor_chance": 2})
    st.dataframe(shown, column_config=_COLUMNS | yields, hide_index=True, height=height, placeholder="")
