"""The functions of `cropyield_core.api` that test and compare yield models."""

from collections.abc import Iterable

import pandas as pd

from cropyield_core.crops import ANNUAL, crop_index
from cropyield_core.errors import CropyieldError
from cropyield_core.exports import marked
from cropyield_core.names import choose
from cropyield_core.places.districts import state_index, with_place_names
from cropyield_core.progress import Progress, silent, stage
from cropyield_core.records.official import OfficialFigures
from cropyield_core.records.store import required_yields
from cropyield_core.tunable import Tuned
from cropyield_core.workspace import Workspace
from cropyield_core.yields import results
from cropyield_core.yields.cases import LEADS, SOWING
from cropyield_core.yields.columns import BACKTEST_COLUMNS, STATE_BACKTEST_COLUMNS, rounded, tidy
from cropyield_core.yields.comparison import Comparison
from cropyield_core.yields.scores import YARDSTICK_CROPS

DISTRICT, STATE = LEVELS = ("district", "state")


def backtest(
    years: Iterable[int],
    *,
    lead: str = SOWING,
    horizon: int = 1,
    model: str | None = None,
    annual: bool = False,
    level: str = DISTRICT,
    workspace: Workspace | None = None,
    progress: Progress = silent,
) -> pd.DataFrame:
    """Forecast each of `years` from the records up to `horizon` years before it, beside what was recorded.

    Each year also knows the official figures up to the year before. At `level` state, the totals are tested instead.
    A model that reads weather fetches the weather records if the workspace lacks them.
    """
    from cropyield_core.yields import backtest as testing
    from cropyield_core.yields.models import DEFAULT_MODEL, MODELS
    from cropyield_core.yields.season_weather import SeasonWeather

    workspace, years = workspace or Workspace.open(), sorted(set(years))
    tuned = Tuned.behind(workspace, results.NAME)
    in_use = tuned.label if tuned else DEFAULT_MODEL
    chosen = choose("model", model or in_use, [*MODELS, in_use]), choose("lead", lead, LEADS)
    if not years:
        raise CropyieldError("Name at least one year to test.")
    records, official = required_yields(workspace).table("records"), OfficialFigures.of(workspace).table
    if choose("level", level, LEVELS) == STATE:
        if model or horizon != 1:
            raise CropyieldError("Totals have one model and are tested a year ahead, so they take no model or horizon.")
        return marked(_backtest_totals(records, official, years, chosen[1], workspace, progress), workspace)
    testing.check_request(records, years, [horizon])
    months = testing.months_for(testing.make_model(*chosen, tuned), workspace, stage(progress, 0, 0))
    weather = SeasonWeather.of(months) if months else None
    rows = pd.concat(
        testing.backtest(records, years, [horizon], [chosen], weather, progress, tuned=tuned, official=official)
    )
    rows = with_place_names(rows[(rows.season == ANNUAL) == annual])
    return marked(tidy(rows, BACKTEST_COLUMNS + list(rows.filter(["poor_chance"]))), workspace)


def _backtest_totals(
    records: pd.DataFrame, official: pd.DataFrame, years: list[int], lead: str, workspace: Workspace, progress: Progress
) -> pd.DataFrame:
    from cropyield_core.weather.build import fetched_months
    from cropyield_core.yields.season_weather import SeasonWeather
    from cropyield_core.yields.state_backtest import backtest_states

    if official.empty:
        raise CropyieldError("This workspace has no official figures yet. `cropyield data fetch` downloads them.")
    weather = SeasonWeather.of(fetched_months(workspace, stage(progress, 0, 0)))
    rows = rounded(backtest_states(records, official, weather, years, [lead], progress)[STATE_BACKTEST_COLUMNS])
    return rows.sort_values(["crop", "year"], kind="stable", ignore_index=True)


def compare(
    *,
    lead: str = SOWING,
    horizon: int = 1,
    crop: str | None = None,
    state: str | None = None,
    year: int | None = None,
    workspace: Workspace | None = None,
) -> pd.DataFrame:
    """The yield models' leaderboard, from their published tests. `outdated` marks one older than the records."""
    workspace = workspace or Workspace.open()
    comparison = Comparison.of(workspace, choose("lead", lead, LEADS))
    crop, state = crop and crop_index().resolve(crop), state and state_index().resolve(state)
    if crop and crop not in YARDSTICK_CROPS:
        raise CropyieldError(f"Models are compared on the main crops alone: {', '.join(YARDSTICK_CROPS)}.")
    rows = comparison.board(comparison.narrowed(horizon=horizon, crop=crop, year=year, state=state)).table()
    left_out = pd.DataFrame({"model": comparison.facts.index.difference(comparison.compared)})
    rows = pd.concat([rows, left_out], ignore_index=True).astype({"rows": "Int64"})
    rows = rows.rename(columns={"rmse": "rmse_t_ha", "mae": "mae_t_ha", "mse": "mse_t2_ha2"}).round(4)
    return marked(rows.assign(outdated=rows.model.isin(comparison.outdated)), workspace)
