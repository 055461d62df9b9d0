"""Reads the catalogue's tables of irrigation, and of monthly rain, which give district_id, month and rain_mm."""

import calendar
from pathlib import Path

import pandas as pd

from cropyield_core.crops import crop_index
from cropyield_core.places.districts import find_district

IRRIGATION_YEARS = list(range(2000, 2010))
"""They come before any year that is tested."""


def read_icrisat_rain(path: Path) -> pd.DataFrame:
    """By name, since its district codes mean different boundaries in different files."""
    table = pd.read_csv(path).rename(columns={"State Name": "state", "Dist Name": "district", "Year": "year"})
    return _by_month(table, [f"{name.upper()} RAINFALL (Millimeters)" for name in calendar.month_name[1:]])


def read_imd_rain(path: Path) -> pd.DataFrame:
    table = pd.read_excel(path, engine="calamine").query("year >= 2018")
    return _by_month(table, [f"{name.lower()}.rf" for name in calendar.month_abbr[1:]])


def read_imd_rain_normals(path: Path) -> pd.DataFrame:
    table = pd.read_csv(path).rename(columns={"STATE_UT_NAME": "state", "DISTRICT": "district"})
    return _by_month(table, [name.upper() for name in calendar.month_abbr[1:]])


def read_irrigated_area(path: Path) -> pd.DataFrame:
    """Mean hectares by district_id and crop, on the borders of 1966."""
    table = pd.read_csv(path).query("Year in @IRRIGATION_YEARS")
    names = table["Dist Name"].str.split("/").str[0]
    areas = table.filter(like="IRRIGATED").rename(columns=lambda name: crop_index().find(name.split(" IRRIGATED")[0]))
    areas = 1000 * areas.loc[:, areas.columns.notna()]
    ids = pd.Series(list(map(find_district, table["State Name"], names, strict=True)), table.index, name="district_id")
    means = areas.where(areas >= 0).groupby(ids).mean().rename_axis(columns="crop").stack().dropna()
    return means.round().reset_index(name="irrigated_ha").astype({"district_id": "int64"})


def _by_month(table: pd.DataFrame, month_columns: list[str]) -> pd.DataFrame:
    """Negative rain marks a missing month, and so does a whole year of zeros. A key given twice is dropped."""
    months = table[month_columns].set_axis(range(1, 13), axis="columns")
    months = months.where(months >= 0)
    keys = table.filter(["year"]).assign(district_id=list(map(find_district, table.state, table.district, strict=True)))
    usable = keys.district_id.notna() & (months.sum(axis="columns") > 0)
    rows = keys.join(months)[usable].drop_duplicates().drop_duplicates(list(keys), keep=False)
    rows = rows.melt(list(keys), var_name="month", value_name="rain_mm").dropna()
    return rows.astype(dict.fromkeys([*keys, "month"], "int64"))
