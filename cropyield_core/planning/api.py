"""The planner's functions of `cropyield_core.api`."""

from dataclasses import dataclass, replace
from pathlib import Path

import pandas as pd

from cropyield_core.crops import ANNUAL, SEASONS, crop_index, crop_name, crop_year_label, seasons_on_offer
from cropyield_core.errors import CropyieldError
from cropyield_core.exports import marked
from cropyield_core.names import choose
from cropyield_core.places.districts import district_table, resolve_district, state_index
from cropyield_core.planning import tables, watch
from cropyield_core.planning.layers import LAYERS
from cropyield_core.planning.profile import DistrictProfile
from cropyield_core.planning.totals import why_no_total
from cropyield_core.planning.view import Choice, MapView, forecast_view, observed_view, view_of
from cropyield_core.records.official import INDIA, is_india
from cropyield_core.records.store import stored_yields
from cropyield_core.workspace import Workspace, write_bytes
from cropyield_core.yields.columns import FORECAST_COLUMNS, rounded, tidy
from cropyield_core.yields.observed import Observed
from cropyield_core.yields.outlook import Outlook
from cropyield_core.yields.what_if import WhatIf

_TABLE_FILES = {".csv": tables.csv_file, ".xlsx": tables.excel_file, ".geojson": tables.geojson_file}


@dataclass(frozen=True)
class Profile:
    causes: pd.DataFrame
    crops: pd.DataFrame
    neighbours: pd.DataFrame
    history: pd.DataFrame
    similar_seasons: pd.DataFrame
    notes: list[str]


def predict(
    crop: str,
    year: int,
    *,
    season: str | None = None,
    state: str | None = None,
    what_if: WhatIf | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """Published forecasts for a crop year: each season and the annual total, unless `season` picks one."""
    view = _view(crop, year, season, state, what_if, workspace)
    rows = view.seasons if state is None else view.seasons[view.seasons.state == view.choice.state]
    rows = tidy(rows if season is None else view.in_view, FORECAST_COLUMNS)
    return marked(rows.assign(what_if=str(what_if)) if what_if else rows, view.workspace)


def totals(
    crop: str,
    year: int,
    *,
    season: str | None = None,
    state: str | None = None,
    what_if: WhatIf | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """Area, yield and production on the official basis: a row for each state, or for `state`, and one for India."""
    workspace, crop = workspace or Workspace.open(), crop_index().resolve(crop)
    state = None if state is None or is_india(state) else state_index().resolve(state)
    choice = Choice(crop, year, ANNUAL if season is None else SEASONS.resolve(season), state, what_if or None)
    outlook, records = Outlook.of(workspace), stored_yields(workspace)
    if year > outlook.years[-1]:
        raise CropyieldError(f"Totals run to {crop_year_label(outlook.years[-1])}, as the forecasts do.")
    if records and year < outlook.years[0] and not what_if:
        view = observed_view(choice, workspace, outlook, Observed(records))
    else:
        view = forecast_view(choice, workspace, outlook)
    rows = tables.shown_totals(view).drop(columns="credit")
    if (state or INDIA) not in set(rows.state):
        raise CropyieldError(why_no_total(choice))
    return rows


def watch_list(
    crop: str,
    year: int,
    *,
    season: str | None = None,
    state: str | None = None,
    by: str = "tonnes",
    top: int = 10,
    what_if: WhatIf | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The districts with the greatest expected shortfall, `by` tonnes or percent."""
    if top < 1:
        raise CropyieldError("A watch list has at least one district.")
    view = _view(crop, year, season, state, what_if, workspace)
    return tables.watch_rows(view, choose("ranking", by, watch.RANKINGS), top)


def district_profile(
    crop: str,
    year: int,
    district: str,
    *,
    season: str | None = None,
    state: str | None = None,
    what_if: WhatIf | None = None,
    workspace: Workspace | None = None,
) -> Profile:
    view, district_id = _at(_view(crop, year, season, None, what_if, workspace), state, district)
    profile = DistrictProfile(view, district_id)
    parts = (profile.causes, profile.crops, profile.neighbours, profile.history, profile.similar_seasons)
    causes, crops, neighbours, history, similar = (marked(rounded(part), view.workspace) for part in parts)
    own = f"{profile.row.district}'s own records of this crop end in {crop_year_label(profile.row.last_record_year)}."
    return Profile(causes, crops, neighbours, history, similar, [own, *tables.about(view)])


def export(
    file: str | Path,
    crop: str,
    year: int,
    *,
    season: str | None = None,
    state: str | None = None,
    district: str | None = None,
    layer: str = "yield",
    brief: bool = False,
    streets: bool = False,
    what_if: WhatIf | None = None,
    workspace: Workspace | None = None,
) -> None:
    """Write .csv, .xlsx, .geojson or .html. That is a map, or with `brief` or a `district` a page to print."""
    from cropyield_core.planning.brief import brief as brief_page
    from cropyield_core.planning.web_map import web_map

    path, layer = Path(file).expanduser(), choose("layer", layer, LAYERS)
    suffix, is_brief = path.suffix.lower(), brief or district is not None
    if suffix != ".html" and (is_brief or suffix not in _TABLE_FILES):
        raise CropyieldError(f"The file's name must end in {'' if is_brief else '.csv, .xlsx, .geojson or '}.html.")
    view, district_id = _view(crop, year, season, None if district else state, what_if, workspace), None
    if district is not None:
        view, district_id = _at(view, state, district)
    if suffix in _TABLE_FILES:
        content = _TABLE_FILES[suffix](view)
    else:
        content = (brief_page(view, layer, district_id) if is_brief else web_map(view, layer, streets)).encode()
    try:
        write_bytes(path, content)
    except OSError as error:
        raise CropyieldError(f"Could not write {path}: {error.strerror}.") from error


def _at(view: MapView, state: str | None, district: str) -> tuple[MapView, int]:
    district_id = resolve_district(state, district)
    place = district_table().loc[district_id]
    if district_id in view.gaps.index:
        raise CropyieldError(f"{place.district} has no figure for this. {view.gaps[district_id]}.")
    return replace(view, choice=replace(view.choice, state=place.state)), district_id


def _view(
    crop: str, year: int, season: str | None, state: str | None, what_if: WhatIf | None, workspace: Workspace | None
) -> MapView:
    """Refuses a question that has no answer, and says why."""
    workspace, crop = workspace or Workspace.open(), crop_index().resolve(crop)
    outlook = Outlook.of(workspace)
    if not outlook.series.live[outlook.series.crop == crop].any():
        raise CropyieldError(f"{crop_name(crop)} has no forecasts: there are no recent records of it in tonnes.")
    season = ANNUAL if season is None else SEASONS.resolve(season)
    every = rows = outlook.forecasts(crop, year, what_if, season)
    if rows.empty:
        hint = "For earlier years, use `cropyield data export` or `cropyield backtest`."
        if year > outlook.years[-1]:
            hint = "`cropyield build` extends them to next crop year."
        raise CropyieldError(
            f"There is no forecast for {crop_year_label(year)}. Forecasts run from "
            f"{crop_year_label(outlook.years[0])} to {crop_year_label(outlook.years[-1])}. {hint}"
        )
    what = f"{crop_name(crop).lower()} forecast for {crop_year_label(year)}"
    if state is not None:
        state = state_index().resolve(state)
        rows, what = rows[rows.state == state], f"{what} in {state}"
        if rows.empty:
            raise CropyieldError(
                f"There is no {what}: the state has no recent records of the crop, or has already recorded that year."
            )
    if season not in set(rows.season):
        listed = ", ".join(name for name in seasons_on_offer(rows) if name != season)
        raise CropyieldError(f"There is no {season} {what}. Its seasons are: {listed}.")
    return view_of(Choice(crop, year, season, state, what_if), workspace, outlook, every)
