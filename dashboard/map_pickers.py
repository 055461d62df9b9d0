"""The yield map's pickers. Each is kept in the URL, so that a view can be sent to someone."""

import streamlit as st

from cropyield_core.crops import ANNUAL, SEASON_NAMES, crop_name, crop_year_label, current_crop_year
from cropyield_core.places.districts import district_table
from cropyield_core.units import YIELD_UNITS
from cropyield_core.yields.observed import Observed
from cropyield_core.yields.outlook import Outlook
from dashboard.district_picker import pick_district
from dashboard.map_view import Choice

ALL_INDIA = "All India"
_TWO_TO_A_PHONE_PX = 158


def pick(outlook: Outlook, observed: Observed | None) -> tuple[Choice, int | None]:
    """The choice, and the id of the district that is open."""
    row = st.container(horizontal=True, vertical_alignment="bottom", gap="xsmall")
    crop_slot, season_slot, year_slot, state_slot = (row.container(width=_TWO_TO_A_PHONE_PX) for _ in range(4))
    show = row.selectbox("Show", ["Forecast", "Observed"], key="show", bind="query-params", width=_TWO_TO_A_PHONE_PX)
    unit = row.selectbox("Unit", YIELD_UNITS, key="unit", bind="query-params", width=_TWO_TO_A_PHONE_PX)
    is_forecast = show == "Forecast"

    series = outlook.series[outlook.series.live] if is_forecast else outlook.series
    crops = sorted(series.crop.unique(), key=crop_name)
    first_crop = crops.index("rice") if "rice" in crops else 0
    crop = crop_slot.selectbox("Crop", crops, first_crop, crop_name, key="crop", bind="query-params")
    grown_in = {ANNUAL, *series.season[series.crop == crop].unique()}
    season = season_slot.selectbox(
        "Season",
        [season for season in SEASON_NAMES if season in grown_in],
        format_func=SEASON_NAMES.__getitem__,
        key="season",
        bind="query-params",
        help="As each state labels them. Autumn and Winter name the harvest: both are monsoon crops.",
    )

    years, usual_year = list(outlook.years), current_crop_year()
    if not is_forecast:
        usual_year = outlook.leading.manifest["records_end"]
        years = observed.years if observed else [usual_year]
    first_year = years.index(usual_year) if usual_year in years else len(years) - 1
    year = year_slot.selectbox("Crop year", years, first_year, crop_year_label, key="year", bind="query-params")
    states = [ALL_INDIA, *district_table().state.unique()]
    state = state_slot.selectbox("State", states, key="state", bind="query-params")
    within = None if state == ALL_INDIA else state

    with row:
        district_id = pick_district("Find a district", within)
    return Choice(crop, season, year, within, is_forecast, YIELD_UNITS[unit]), district_id
