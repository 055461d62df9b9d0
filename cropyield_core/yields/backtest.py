"""Forecasting past years from earlier ones alone, beside what was then recorded."""

from collections.abc import Sequence

import pandas as pd

from cropyield_core.crops import crop_year_label
from cropyield_core.errors import CropyieldError
from cropyield_core.progress import Progress, silent
from cropyield_core.records.checks import KEY
from cropyield_core.yields.cases import MAX_HORIZON
from cropyield_core.yields.forecasting import SEED, forecast
from cropyield_core.yields.history import History
from cropyield_core.yields.models import MODELS
from cropyield_core.yields.totals import annual_forecasts, annual_records, with_production

KNOWN_WITHIN_YEARS = 5
SCORED_MIN_AREA_HA = 1000
SCORED_MIN_RECORDS = 5
# Withholding eight years from a series last seen four years before that is as far as forecasts reach.
MAX_BACKTEST_HORIZON = MAX_HORIZON - KNOWN_WITHIN_YEARS + 1


def backtest(
    records: pd.DataFrame,
    years: Sequence[int],
    horizons: Sequence[int],
    models: Sequence[str],
    progress: Progress = silent,
    scored_only: bool = False,
) -> pd.DataFrame:
    """One row a model, horizon and record, annual totals included. `scored` marks rows that scores count.

    Horizon N forecasts a year from the records up to N years before it. Everything is fitted afresh
    on those records, once for all the years and horizons that share them.
    """
    _check_request(records, years, horizons)
    tested = records[records.year.isin(years)]
    observed = pd.concat([tested, annual_records(tested)])
    observed = observed[KEY].assign(
        observed_t_ha=observed.production_t / observed.area_ha, observed_area_ha=observed.area_ha
    )
    origins = sorted({year - horizon for year in years for horizon in horizons})
    results = []
    for done, origin in enumerate(origins):
        progress(done / len(origins), f"Backtesting from the records up to {crop_year_label(origin)}")
        rows = _forecast_from(records, origin, [year for year in years if year - origin in horizons], models)
        rows = rows.merge(observed, on=KEY)
        rows["scored"] = (rows.observed_area_ha >= SCORED_MIN_AREA_HA) & (rows.record_count >= SCORED_MIN_RECORDS)
        results.append(with_production(rows[rows.scored] if scored_only else rows))
    return pd.concat(results, ignore_index=True)


def _forecast_from(records: pd.DataFrame, origin: int, years: list[int], models: Sequence[str]) -> pd.DataFrame:
    history = History.from_records(records[records.year <= origin])
    seasons = forecast(history, years, {name: MODELS[name](seed=SEED) for name in models})
    seasons = seasons[seasons.last_record_year > origin - KNOWN_WITHIN_YEARS]
    annual = [annual_forecasts(rows).assign(model=name) for name, rows in seasons[seasons.live].groupby("model")]
    rows = pd.concat([seasons.drop(columns="live"), *annual])
    return rows.assign(horizon=rows.year - origin)


def _check_request(records: pd.DataFrame, years: Sequence[int], horizons: Sequence[int]) -> None:
    if not 1 <= min(horizons) <= max(horizons) <= MAX_BACKTEST_HORIZON:
        raise CropyieldError(f"The horizon must be from 1 to {MAX_BACKTEST_HORIZON} years.")
    first, last = records.year.min(), records.year.max()
    unrecorded = sorted(set(years) - set(records.year.unique()))
    if unrecorded:
        raise CropyieldError(f"There are no records of {unrecorded[0]} to test against. They span {first} to {last}.")
    if min(years) - max(horizons) <= first:
        raise CropyieldError(
            f"Testing {min(years)} at horizon {max(horizons)} needs at least two years of records up to "
            f"{min(years) - max(horizons)}, and they begin in {first}."
        )
