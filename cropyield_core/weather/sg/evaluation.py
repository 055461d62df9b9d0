"""Testing SG on years and states that it has not seen."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import pandas as pd
from sklearn.linear_model import Ridge
from sklearn.model_selection import GroupKFold

from cropyield_core.arrays import Floats
from cropyield_core.progress import Progress, silent, stage
from cropyield_core.records.weather_variables import FORECAST_VARIABLES
from cropyield_core.weather.normals import DAYS, RAIN, TMAX, day_numbers, seasonal_mean, with_mean_temperature
from cropyield_core.weather.sg import chances
from cropyield_core.weather.sg.daily import Days, forecast_days, normal_days, physical
from cropyield_core.weather.sg.examples import Examples, Place, yearly_examples
from cropyield_core.weather.sg.inputs import FORECAST_DAYS
from cropyield_core.weather.sg.members import Weights, by_lead
from cropyield_core.weather.sg.training import SG, training_examples

FOLDS = 5
MIN_NORMAL_YEARS = 2


def evaluate(
    places: Sequence[Place], model: SG, years: range, progress: Progress = silent
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Errors by place, variable, lead and method; and Brier scores by place, event and week.

    Each fold trains on the other states' years before `years`.
    """
    errors, briers = [], []
    folds = GroupKFold(FOLDS).split(places, groups=[place.state for place in places])
    for number, (seen, unseen) in enumerate(folds):
        within = stage(progress, number / FOLDS, (number + 1) / FOLDS)
        within(0, f"Testing the weather model on unseen states, fold {number + 1} of {FOLDS}")
        training = training_examples([places[index] for index in seen], years[0])
        weights, ridge = replace(model).fit(training).weights_, _fit_ridge(training)
        for place in (places[index] for index in unseen):
            daily = place.daily[place.daily.index.year <= years[-1]]
            if parts := yearly_examples(daily, years, MIN_NORMAL_YEARS):
                tested = Examples.join(parts)
                days = forecast_days(weights, tested.inputs)
                about = {"place": place.name, "is_grid": place.is_grid, "record_years": round(len(daily) / DAYS)}
                errors.append(_errors(tested, days, ridge).assign(**about))
                briers.append(_briers(weights, tested, days, place, years[0]).assign(**about))
    return pd.concat(errors, ignore_index=True), pd.concat(briers, ignore_index=True)


def _fit_ridge(training: Examples) -> list[Ridge]:
    summary = training.inputs.summary()
    return [
        Ridge(100).fit(summary[np.isfinite(target)], target[np.isfinite(target)]) for target in training.targets().T
    ]


def _errors(tested: Examples, days: Days, ridge: list[Ridge]) -> pd.DataFrame:
    summary = tested.inputs.summary()
    ridge_anomaly = by_lead(np.column_stack([output.predict(summary) for output in ridge]))[:, :FORECAST_DAYS]
    last_anomaly = tested.inputs.window[:, -1:].copy()
    last_anomaly[..., RAIN] = np.sinh(last_anomaly[..., RAIN])
    methods = {
        "sg": days.value,
        "gru": days.gru,
        "svr": days.svr,
        "ridge": physical(days.normal + days.spread * ridge_anomaly),
        "persistence": physical(days.normal + days.spread[:, :1] * np.nan_to_num(last_anomaly)),
        "climatology": days.normal,
    }
    observed = np.where(days.informed[:, None], tested.observed[:, :FORECAST_DAYS], np.nan)
    columns = {f"{name}_mse": (values - observed) ** 2 for name, values in methods.items()}
    columns["coverage"] = ((days.low <= observed) & (observed <= days.high)) + 0 * observed
    cells = pd.MultiIndex.from_product([range(1, FORECAST_DAYS + 1), FORECAST_VARIABLES], names=["lead", "variable"])
    table = pd.DataFrame({name: _mean(values).ravel() for name, values in columns.items()}, index=cells)
    table.loc[(slice(None), "rain_mm"), "coverage"] = np.nan
    return table.dropna(subset="sg_mse").reset_index()


def _briers(weights: Weights, tested: Examples, days: Days, place: Place, first_year: int) -> pd.DataFrame:
    """Climatology is how often the event came at this place and time of year, before the test years."""
    happened = _events(tested.observed, days, place.terrain)
    forecast = chances.week_chances(weights, days, place.terrain)
    forecast["dry_spell_chance"] = chances.DRY_RUN.chance(weights, days, chances.DRY_SPELL_DAYS)

    earlier = with_mean_temperature(place.daily)
    earlier = earlier[earlier.index.year < max(first_year, earlier.index.year[0] + MIN_NORMAL_YEARS)]
    past = np.lib.stride_tricks.sliding_window_view(earlier.to_numpy()[1:], FORECAST_DAYS, axis=0).transpose(0, 2, 1)
    past_days = day_numbers(earlier.index)[: len(past)]
    mean = seasonal_mean(earlier.to_numpy(), day_numbers(earlier.index))
    usual = replace(normal_days(days), normal=mean[(past_days[:, None] + np.arange(1, FORECAST_DAYS + 1)) % DAYS])
    rows = []
    for event, before in _events(past, usual, place.terrain).items():
        frequency = seasonal_mean(before, past_days)[tested.inputs.last_day]
        scores = {
            "sg_brier": _mean((forecast[event] - happened[event]) ** 2),
            "climatology_brier": _mean((frequency - happened[event]) ** 2),
        }
        rows.append(pd.DataFrame(scores).assign(event=event, week=lambda table: table.index + 1))
    return pd.concat(rows).dropna()


def _events(observed: Floats, days: Days, terrain: str) -> dict[str, Floats]:
    """1, 0, or NaN where a day is missing."""
    rain_mm = chances.weekly(observed[..., RAIN])
    total_mm, normal_mm = rain_mm.sum(axis=2), chances.weekly(days.normal[..., RAIN]).sum(axis=2)
    hottest = chances.weekly(observed[:, :FORECAST_DAYS, TMAX] - chances.heat_threshold_c(days, terrain)).max(axis=2)
    dry = 1 - np.heaviside(total_mm - chances.DRY_BELOW * normal_mm, 1)
    wet = np.heaviside(total_mm - chances.WET_FROM * normal_mm, 1)
    dry_run = chances.longest_dry_run(observed[:, None, :FORECAST_DAYS, RAIN])
    return {
        "dry_chance": dry,
        "normal_chance": 1 - dry - wet,
        "wet_chance": wet,
        "rain_chance": np.heaviside(rain_mm.max(axis=2) - chances.RAINY_DAY_MM, 1),
        "heavy_rain_chance": np.heaviside(rain_mm.max(axis=2) - chances.HEAVY_RAIN_MM, 1),
        "heat_chance": np.heaviside(hottest, 1),
        "dry_spell_chance": np.heaviside(dry_run - chances.DRY_SPELL_DAYS, 1),
    }


def _mean(values: Floats) -> Floats:
    return np.ma.masked_invalid(values).mean(axis=0).filled(np.nan)
