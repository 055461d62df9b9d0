"""The workspace's copy of the catalogue's weather."""

import re
from pathlib import Path

import pandas as pd

from cropyield_core.gate import Permit
from cropyield_core.places.districts import resolve_district
from cropyield_core.publication import Publication, current_publication, publish
from cropyield_core.records.catalogue import Source, sources_in
from cropyield_core.records.download import IncompleteDownload
from cropyield_core.records.grid_reader import TEMPERATURE_GRID
from cropyield_core.records.rain_readers import (
    read_icrisat_rain,
    read_imd_rain,
    read_imd_rain_normals,
    read_irrigated_area,
)
from cropyield_core.records.recent_weather_readers import read_bulletins, read_district_months
from cropyield_core.records.weather_reader import read_weather_file
from cropyield_core.workspace import Workspace

NAME = "records/weather"
_TABLES = {
    "rain/icrisat_monthly_1990_2017.csv": ("monthly_rain", read_icrisat_rain),
    "rain/imd_monthly_2018_2022.xlsx": ("monthly_rain", read_imd_rain),
    "rain/imd_normals.csv": ("rain_normals", read_imd_rain_normals),
    "rain/imd_district_months_2021_2026.tar.gz": ("recent_months", read_district_months),
    "rain/imd_bulletins_2026.tar.gz": ("bulletins", read_bulletins),
    "farm/icrisat_irrigated_area_1966_2020.csv": ("irrigated", read_irrigated_area),
}


def weather_sources() -> list[Source]:
    return [*sources_in("daily"), *sources_in("rain"), *sources_in("temperature"), *sources_in("farm")]


def stored_weather(workspace: Workspace) -> Publication | None:
    return current_publication(workspace, NAME)


def store_weather(permit: Permit, failures: dict[str, str]) -> Publication:
    """From the files that are here. Normals need IMD's own, a grid and a daily series; the rest can be missed."""
    downloads = permit.workspace.downloads
    sources = [source for source in weather_sources() if source.path not in failures]
    parts: dict[str, list[pd.DataFrame]] = {}
    for source in sources:
        if source.path in _TABLES:
            name, read = _TABLES[source.path]
            parts.setdefault(name, []).append(read(downloads / source.path))
    tables = {name: pd.concat(each) for name, each in parts.items()}
    needed = ("daily/", "tmax_", "tmin_")
    if {"monthly_rain", "rain_normals"} - set(tables) or not all(any(n in s.path for s in sources) for n in needed):
        raise IncompleteDownload(failures)
    grid = pd.concat([_grid(downloads, sources, name) for name in ("tmax", "tmin")], axis="columns").dropna(how="all")
    tables |= {
        "places": _places(downloads, sources),
        "grid": grid.reset_index(),
        "grid_cells": grid.groupby("cell").size().reset_index(name="days"),
    }
    return publish(permit, NAME, tables, {"sources": {source.path: source.sha256 for source in sources}})


def _places(downloads: Path, sources: list[Source]) -> pd.DataFrame:
    series = [
        read_weather_file(downloads / source.path).assign(
            district_id=resolve_district(source.state, source.district), publisher=source.publisher
        )
        for source in sources
        if source.group == "daily"
    ]
    return pd.concat(series).reset_index()


def _grid(downloads: Path, sources: list[Source], variable: str) -> pd.Series:
    """In order of cell, so that one cell's years can be read without the rest."""
    years = [
        TEMPERATURE_GRID.read((downloads / source.path).read_bytes(), int(named[1]))
        for source in sources
        if (named := re.search(rf"{variable}_(\d{{4}})", source.path))
    ]
    return pd.concat(years).sort_index().sort_index(axis="columns").T.stack().round(2).rename(f"{variable}_c")
