"""The sections under the map, for the district that is open."""

from typing import Any

import pandas as pd
import streamlit as st

from cropyield_core.crops import crop_name, crop_year_label
from cropyield_core.planning.profile import DistrictProfile
from cropyield_core.planning.view import MapView
from dashboard.charts import show_chart
from dashboard.job_widgets import offer_download
from dashboard.outlook.figures import causes_figure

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
    profile, unit = DistrictProfile(view, district_id), view.choice.unit

    def table(rows: pd.DataFrame, height: Any = "content") -> None:
        rows = rows.assign(**{name: rows[name] * unit.per_t_ha for name in _YIELDS if name in rows})
        for name in rows.filter(["year", "last_record_year"]):
            rows[name] = rows[name].astype(object).map(crop_year_label, na_action="ignore")
        yields = {
            name: _NUMBER(f"{label}, {unit.label}", format=f"%,.{unit.decimals}f") for name, label in _YIELDS.items()
        }
        st.dataframe(
            rows.round({"poor_chance": 2}),
            column_config=_COLUMNS | yields,
            hide_index=True,
            height=height,
            placeholder="",
        )

    st.header(f"Profile of {profile.row.district}", anchor=False)
    left, right = st.columns(2, gap="large")
    with left:
        st.subheader("What drives this figure", anchor=False)
        if profile.causes.empty:
            st.caption("This needs forecasts that this release trained on several years of records.")
        else:
            st.caption("What the model makes of each kind of evidence (SHAP values). They add up to the figure.")
            show_chart(causes_figure(profile.causes, unit))
        st.subheader("Similar past seasons", anchor=False)
        similar = profile.similar_seasons
        if similar.empty:
            offer_download("These appear once the yield and weather records are downloaded.")
        else:
            monsoon_pct, heat_c = profile.weather_sought
            st.caption(
                f"Those nearest to a monsoon {monsoon_pct:+z.0f}% and days {heat_c:+z.1f} °C off the usual. "
                "Weather that is not known counts as usual. Each year is set against the normal of its own time."
            )
            table(similar)
    with right:
        st.subheader("Neighbours and state", anchor=False)
        table(profile.neighbours)
        st.subheader("Its crops by area", anchor=False)
        st.caption(f"Forecasts for {crop_year_label(view.choice.year)}, before the season's weather.")
        table(profile.crops.assign(crop=profile.crops.crop.map(crop_name)), 285)
