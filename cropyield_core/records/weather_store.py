"""The workspace's copy of the catalogue's weather."""

import re

import pandas as pd

from cropyield_core.gate import Permit
from cropyield_core.places.districts import resolve_district
from cropyield_core.publication import Publication, current_publication, publish
from cropyield_core.records.catalogue import Source, sources_in
from cropyield_core.records.grid_reader import TEMPERATURE_GRID
from cropyield_core.records.rain_readers import read_icrisat_rain, read_imd_rain, read_imd_rain_normals
from cropyield_core.records.weather_reader import read_weather_file
from cropyield_core.workspace import Workspace

NAME = "records/weather"


def weather_sources() -> list[Source]:
    return [*sources_in("daily"), *sources_in("rain"), *sources_in("temperature")]


def stored_weather(workspace: Workspace) -> Publication | None:
    return current_publication(workspace, NAME)


def store_weather(permit: Permit) -> Publication:
    """From files that are already downloaded."""
    downloads = permit.workspace.downloads
    monthly = [
        read_icrisat_rain(downloads / "rain/icrisat_monthly_1990_2017.csv"),
        read_imd_rain(downloads / "rain/imd_monthly_2018_2022.xlsx"),
    ]
    grid = pd.concat([_grid(permit.workspace, name) for name in ("tmax", "tmin")], axis="columns").dropna(how="all")
    tables = {
        "places": _places(permit.workspace),
        "grid": grid.reset_index(),
        "grid_cells": grid.groupby("cell").size().reset_index(name="days"),
        "monthly_rain": pd.concat(monthly),
        "rain_normals": read_imd_rain_normals(downloads / "rain/imd_normals.csv"),
    }
    return publish(permit, NAME, tables, {"sources": {source.path: source.sha256 for source in weather_sources()}})


def _places(workspace: Workspace) -> pd.DataFrame:
    series = [
        read_weather_file(workspace.downloads / source.path).assign(
            district_id=resolve_district(source.state, source.district), publisher=source.publisher
        )
        for source in sources_in("daily")
    ]
    return pd.concat(series).reset_index()


def _grid(workspace: Workspace, variable: str) -> pd.Series:
    """In order of cell, so that one cell's years can be read without the rest."""
    years = [
        TEMPERATURE_GRID.read((workspace.downloads / source.path).read_bytes(), int(named[1]))
        for source in sources_in("temperature")
        if (named := re.search(rf"{variable}_(\d{{4}})", source.path))
    ]
    return pd.concat(years).sort_index().sort_index(axis="columns").T.stack().round(2).rename(f"{variable}_c")
