"""The ways to see one view: two maps, the watch list, tables and files."""

from dataclasses import replace
from functools import partial
from typing import Any

import pandas as pd
import streamlit as st

from cropyield_core.crops import crop_year_label
from cropyield_core.places.districts import district_table
from cropyield_core.planning import tables, watch
from cropyield_core.planning.brief import brief
from cropyield_core.planning.layers import Layer
from cropyield_core.planning.totals import why_no_total
from cropyield_core.planning.view import MapView
from cropyield_core.planning.web_map import STREETS_WARNING, web_map
from cropyield_core.publication import current_publication
from cropyield_core.records.official import ADVANCE
from cropyield_core.weather.results import MONTHS
from cropyield_core.workspace import Workspace
from dashboard.access import session_workspace
from dashboard.district_map import district_map
from dashboard.district_picker import open_district
from dashboard.downloads import csv_button, file_button
from dashboard.job_widgets import job_button, show_jobs
from dashboard.tabs import show_open_tab

_YIELDS = {"yield_t_ha": "Yield", "low_t_ha": "Low", "high_t_ha": "High"}
_TOTALS = {"production_t": "Total", "low_t": "Low", "high_t": "High", "last_year_t": "Last year", "normal_t": "Normal"}
_TOTALS |= {"districts_t": "Districts' sum", "difference_t": "Difference"}
_LAKH = 1e5
_NUMBER = st.column_config.NumberColumn
_COLUMNS: dict[str, Any] = {
    "rank": _NUMBER("", pinned=True),
    "district": st.column_config.TextColumn("District", pinned=True),
    "shortfall_t": _NUMBER("Shortfall, t", format="%,.0f"),
    "shortfall_pct": _NUMBER("Of normal", format="%.1f%%"),
    "poor_chance": _NUMBER("Poor season", format="percent"),
    "change_pct": _NUMBER("Against normal", format="%+.0f%%"),
    "state": "State",
    "area_ha": _NUMBER("Area, ha", format="%,.0f"),
    "production_t": _NUMBER("Production, t", format="%,.0f"),
    "last_record_year": "Records end",
    "yield_from": "Yield taken from",
    "notice": "Notice",
}


def show_tabs(view: MapView, shown: str, layer: Layer, district_id: int | None) -> None:
    parts = {
        "Map": partial(_map, view, shown, layer, district_id),
        "Watch list": partial(_watch_list, view),
        "Table": partial(_table, view),
        "Totals": partial(_totals, view),
        "Pan and zoom": partial(_pan_and_zoom, view, shown),
        "Export": partial(_files, view, shown, district_id),
    }
    show_open_tab(parts, "view")


def _map(view: MapView, shown: str, layer: Layer, district_id: int | None) -> None:
    state, notes = view.choice.state, st.container()
    description = f"Map of {view.choice.title(layer.title)}. The Table tab has the figures."
    district_map(layer, state, district_id, description, open_district)
    with notes:
        if layer.note:
            st.caption(layer.note)
        if shown in ("rain", "heat", "weather_effect") and not (view.workspace.generated or view.choice.what_if):
            _offer_weather(state)


def _offer_weather(state: str | None) -> None:
    if session_workspace().read_only:
        return
    with st.container(horizontal=True, vertical_alignment="center"):
        scope: dict[str, Any] = {"state": state} if state else {"everywhere": True}
        job_button("Get the latest weather", "update_weather", **scope)
        st.caption(f"From NASA POWER, over the internet{'' if state else ': some 600 requests'}.", width="content")
        if current_publication(Workspace.open(), MONTHS) is None:
            st.page_link("app_pages/data.py", label="Get past years' records", icon=":material/download:")
    show_jobs("update_weather", with_success=False)


def _watch_list(view: MapView) -> None:
    if not view.is_forecast:
        st.info("The watch list is made from forecasts. Choose another layer under Show.")
        return
    by = st.segmented_control("Rank by", watch.RANKINGS, default="tonnes", required=True, format_func=str.capitalize)
    rows = tables.watch_rows(view, by)
    if rows.empty:
        st.info("No district here has both a forecast and a normal.")
        return
    _show_rows(
        view,
        rows,
        ["rank", "district", *["state"] * (not view.choice.state), "shortfall_t", "shortfall_pct", "poor_chance"],
        ["last_record_year"],
        "content",
    )
    st.caption(watch.DEFINITION + f" Only districts with {watch.LEAST_AREA_HA:,} ha are ranked." * (by == "percent"))
    csv_button("Download the watch list (CSV)", _file_name(view, "watch_list"), lambda: rows)


def _table(view: MapView) -> None:
    rows = tables.district_rows(view)
    last = ["change_pct", "poor_chance", "state", "area_ha", "production_t", "last_record_year", "yield_from"]
    _show_rows(view, rows, ["district"], last, 520)
    csv_button("Download CSV", _file_name(view), lambda: rows)


def _totals(view: MapView) -> None:
    rows = tables.shown_totals(view)
    if rows.empty:
        st.info(why_no_total(view.choice))
        return
    shown = rows.assign(basis=rows.basis.mask(rows.status == ADVANCE, "official, advance").str.capitalize())
    shown = shown.sort_values("production_t", ascending=False)
    shown = shown.assign(**{name: shown[name] / _LAKH for name in _TOTALS})
    columns = {name: _NUMBER(label, format="%,.2f") for name, label in _TOTALS.items()}
    place: dict[str, Any] = {"state": st.column_config.TextColumn("State", pinned=True), "basis": "Basis"}
    st.caption(
        "In lakh tonnes, on the official basis. Low and high bound an 80% range. "
        "Years whose official figures are not in this workspace are the model's estimates."
    )
    shown = shown.filter(["state", *list(_TOTALS)[:3], "basis", *list(_TOTALS)[3:], "notice"])
    height = min(520, 38 + 35 * len(shown))
    st.dataframe(shown, column_config=_COLUMNS | columns | place, hide_index=True, height=height, placeholder="")
    csv_button("Download the totals (CSV)", _file_name(view, "totals"), lambda: rows)


def _show_rows(view: MapView, rows: pd.DataFrame, first: list[str], last: list[str], height: Any) -> None:
    unit = view.choice.unit
    yields = {
        column.replace("t_ha", unit.column_suffix): _NUMBER(f"{label}, {unit.label}", format=f"%,.{unit.decimals}f")
        for column, label in _YIELDS.items()
    }
    shown = rows.filter([*first, *yields, *last, "notice"]).fillna({"yield_from": ""})
    if "last_record_year" in shown:
        shown["last_record_year"] = shown.last_record_year.map(crop_year_label)
    st.dataframe(shown, column_config=_COLUMNS | yields, hide_index=True, height=height, placeholder="")


def _pan_and_zoom(view: MapView, shown: str) -> None:
    streets = st.toggle("Show streets", help=STREETS_WARNING)
    st.iframe(web_map(view, shown, streets), height=620)


def _files(view: MapView, shown: str, district_id: int | None) -> None:
    name = _file_name(view)
    st.write("Each file carries its units, the model, the last year of records and the credits.")
    with st.container(horizontal=True):
        file_button("CSV", f"{name}.csv", partial(tables.csv_file, view))
        file_button("Excel", f"{name}.xlsx", partial(tables.excel_file, view))
        file_button("GeoJSON", f"{name}.geojson", partial(tables.geojson_file, view))
        file_button("Map (HTML)", f"{name}_map.html", partial(web_map, view, shown))
    if not view.is_forecast:
        return
    st.write("A brief is one page: open it and print it.")
    with st.container(horizontal=True):
        file_button(f"Brief for {view.choice.place}", f"{name}_brief.html", partial(brief, view, shown))
        if district_id in view.figures.index:
            place = district_table().loc[district_id]
            in_state = replace(view, choice=replace(view.choice, state=place.state))
            make = partial(brief, in_state, shown, district_id)
            file_button(f"Brief for {place.district}", f"{name}_{place.district}.html", make)


def _file_name(view: MapView, kind: str = "") -> str:
    choice = view.choice
    basis = "what_if" if choice.what_if else "forecast" if view.is_forecast else "observed"
    return "_".join(filter(None, [choice.crop, choice.season, str(choice.year), basis, kind]))
