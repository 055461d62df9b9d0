"""From a workspace's records to its published forecasts and scores."""

from dataclasses import asdict
from importlib.metadata import version

import numpy as np
import pandas as pd

from cropyield_core.crops import current_crop_year
from cropyield_core.errors import CropyieldError
from cropyield_core.gate import changing
from cropyield_core.progress import Progress, silent, stage
from cropyield_core.publication import Publication, publish
from cropyield_core.records.checks import KEY, SERIES
from cropyield_core.records.fetch import fetch_records
from cropyield_core.records.store import stored_yields
from cropyield_core.workspace import Workspace
from cropyield_core.yields import results
from cropyield_core.yields.backtest import MAX_BACKTEST_HORIZON, SCORED_MIN_RECORDS, backtest
from cropyield_core.yields.cases import MAX_HORIZON
from cropyield_core.yields.forecasting import SEED, forecast
from cropyield_core.yields.history import History
from cropyield_core.yields.liveness import last_full_year, live_series
from cropyield_core.yields.models import DEFAULT_MODEL, MODELS
from cropyield_core.yields.scores import crop_scores
from cropyield_core.yields.totals import AREAS, YIELDS

TEST_YEAR_COUNT = 5


def build(workspace: Workspace, progress: Progress = silent, full: bool = False) -> Publication:
    with changing(workspace, "build the forecasts", progress) as permit:
        stored = stored_yields(workspace) or fetch_records(permit, stage(progress, 0, 0.05))
        records = stored.table("records")
        history = History.from_records(records)
        records_end = last_full_year(history)

        progress(0.05, "Forecasting yield and area")
        forecasts = _forecasts(history, records_end)
        models = [name for name, model in MODELS.items() if full or not model.slow]
        test_years, horizons = _test_plan(history, records_end)
        tables = {
            "forecasts": forecasts,
            "series": history.series[[*SERIES, "last_record_year"]].assign(
                live=live_series(history), keeps_own_records=history.series.own_records_since.notna()
            ),
        }
        if test_years:
            rows = backtest(records, test_years, horizons, models, stage(progress, 0.12, 0.97), scored_only=True)
            tables["scores"] = crop_scores(rows)

        progress(0.97, "Publishing the results")
        facts = {
            "records_sha256": stored.manifest["sha256"]["records"],
            "sources": stored.manifest["sources"],
            "records_end": records_end,
            "last_forecast_year": int(forecasts.year.max()),
            "test_years": test_years,
            "model": DEFAULT_MODEL,
            "parameters": {name: asdict(MODELS[name](seed=SEED)) for name in models},
            "seed": SEED,
            "device": "cpu",
            "versions": {library: version(library) for library in ("numpy", "pandas", "xgboost", "catboost")},
        }
        return publish(permit, results.NAME, tables, facts)


def _forecasts(history: History, records_end: int) -> pd.DataFrame:
    years = range(records_end, current_crop_year() + 2)
    rows = forecast(history, years, {DEFAULT_MODEL: MODELS[DEFAULT_MODEL](seed=SEED)})
    rows = rows[rows.live].sort_values(["crop", "year", "season", "district_id"])
    if rows.empty:
        raise CropyieldError(f"No series has a record within {MAX_HORIZON} years of a year to forecast.")
    figures = {column: _four_figures(rows[column]) for column in YIELDS + AREAS}
    return rows[[*KEY, "last_record_year", "record_count"]].astype({"record_count": int}).assign(**figures)


def _four_figures(values: pd.Series) -> pd.Series:
    return values.map("{:.4g}".format).astype(np.float64)


def _test_plan(history: History, records_end: int) -> tuple[list[int], range]:
    """The last five full years at every horizon, or as much of that as short records allow."""
    first_origin = int(history.years[0]) + SCORED_MIN_RECORDS - 1
    recorded = history.years[np.isfinite(history.area_ha).any(axis=0)].tolist()
    years = [year for year in recorded if max(first_origin, records_end - TEST_YEAR_COUNT) < year <= records_end]
    return years, range(1, min(min(years, default=0) - first_origin, MAX_BACKTEST_HORIZON) + 1)
