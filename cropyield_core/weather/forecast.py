"""One place's next 30 days, as tables."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropyield_core.records.weather_variables import FORECAST_VARIABLES
from cropyield_core.weather.events import RAINY_DAY_MM
from cropyield_core.weather.normals import RAIN, Normals, with_mean_temperature
from cropyield_core.weather.sg import chances
from cropyield_core.weather.sg.daily import Days, forecast_days
from cropyield_core.weather.sg.inputs import FORECAST_DAYS, MAX_GAP_DAYS, MIN_DAYS_IN_WINDOW, WINDOW_DAYS, Inputs
from cropyield_core.weather.sg.members import Weights

FORECAST, NORMAL = "forecast", "normal"
ONE_DAY = pd.Timedelta(days=1)


@dataclass(frozen=True)
class WeatherForecast:
    issued: pd.Timestamp
    """It covers the 30 days after this one."""
    days: pd.DataFrame
    """A row a date and variable. `basis` says whether it is a forecast or only the normal."""
    weeks: pd.DataFrame

    @property
    def is_forecast(self) -> bool:
        return bool((self.days.basis == FORECAST).any())

    @property
    def observed_to(self) -> pd.Timestamp:
        return self.days.observed_to.max()


def make_forecast(
    weights: Weights,
    series: Mapping[str, pd.DataFrame],
    issued: pd.Timestamp,
    terrain: str = "plains",
    district_normals: pd.DataFrame | None = None,
) -> WeatherForecast:
    """Nothing after `issued` is read. `series` is by source, the best first.

    Each variable comes from the first source that is fresh, with anomalies against that source's own normals.
    One with no fresh source shows the normals.
    """
    known = {name: with_mean_temperature(daily.loc[:issued]) for name, daily in series.items()}
    fresh = {name: _fresh_variables(daily, issued) for name, daily in known.items()}
    fallback = None if district_normals is None else Normals.from_months(district_normals)
    own = {name: Normals.fit(daily).known for name, daily in known.items()}

    # Fresh with its own normals; then fresh with the district's; then stale, for its normals alone.
    choices = [{name: fresh[name] & own[name] for name in known}, fresh if fallback else {}, own]
    sources: dict[str, str] = {}
    for choice in choices:
        for name, usable in choice.items():
            sources = dict.fromkeys(np.array(FORECAST_VARIABLES)[usable].tolist(), name) | sources
    first_day = min([issued - WINDOW_DAYS * ONE_DAY, *(known[name].index[0] for name in sources.values())])
    daily = pd.DataFrame(
        {variable: known[name][variable] for variable, name in sources.items()},
        index=pd.date_range(first_day, issued, unit="s"),
        columns=FORECAST_VARIABLES,
        dtype=float,
    )
    normals = Normals.fit(daily)
    labels = pd.Series(sources, index=FORECAST_VARIABLES, dtype="str")
    if district_normals is not None and fallback:
        borrowed = district_normals.groupby("variable").source.first()[FORECAST_VARIABLES]
        labels = labels.where(normals.known, (labels + ", with normals from " + borrowed).fillna(borrowed))
        normals = normals.filled_from(fallback)

    recent = daily.loc[:, _fresh_variables(daily, issued) & normals.known].reindex(columns=FORECAST_VARIABLES)
    last_day = recent.last_valid_index() or issued
    inputs = Inputs.at(recent.loc[:last_day], normals, np.array([recent.index.get_loc(last_day)]))
    days = forecast_days(weights, inputs, (issued - last_day).days)
    table = _day_table(weights, days, issued)
    table["source"] = table.variable.map(labels)
    table["observed_to"] = pd.Series(last_day, table.index).where(table.basis == FORECAST)
    return WeatherForecast(issued, table, _week_table(weights, days, issued, terrain))


def _fresh_variables(daily: pd.DataFrame, issued: pd.Timestamp) -> np.ndarray:
    recent = daily.loc[issued - (WINDOW_DAYS - 1) * ONE_DAY :]
    lately = recent.loc[issued - (MAX_GAP_DAYS - 1) * ONE_DAY :]
    return ((recent.count() >= MIN_DAYS_IN_WINDOW) & (lately.count() > 0)).to_numpy()


def _day_table(weights: Weights, days: Days, issued: pd.Timestamp) -> pd.DataFrame:
    columns = {name: getattr(days, name)[0].copy() for name in ("value", "low", "high", "normal", "gru", "svr")}
    low_mm, high_mm = (bound[0] for bound in chances.DAY_RAIN.range(weights, days))
    # On a day that is dry nine times in ten, the expected amount is still above nothing.
    columns["low"][:, RAIN] = np.minimum(low_mm, columns["value"][:, RAIN])
    columns["high"][:, RAIN] = np.maximum(high_mm, columns["value"][:, RAIN])
    is_rain = np.arange(len(FORECAST_VARIABLES)) == RAIN
    columns["usual_spread"] = np.where(is_rain, np.nan, days.spread[0])
    rain_chance = chances.DAY_RAIN.chance(weights, days, RAINY_DAY_MM)[0]
    columns["rain_chance"] = np.where(is_rain, rain_chance[:, None], np.nan)
    dates = pd.date_range(issued + ONE_DAY, periods=FORECAST_DAYS, unit="s")
    cells = pd.MultiIndex.from_product([dates, FORECAST_VARIABLES], names=["date", "variable"])
    table = pd.DataFrame({name: values.ravel() for name, values in columns.items()}, index=cells).round(2)
    table["basis"] = np.tile(np.where(days.informed[0], FORECAST, NORMAL), FORECAST_DAYS)
    return table.dropna(subset="value").reset_index()


def _week_table(weights: Weights, days: Days, issued: pd.Timestamp, terrain: str) -> pd.DataFrame:
    value, normal = (chances.weekly(rows[..., RAIN])[0].sum(axis=1) for rows in (days.value, days.normal))
    low, high = (bound[0] for bound in chances.WEEK_RAIN.range(weights, days))
    starts = pd.date_range(issued + ONE_DAY, periods=chances.WEEKS, freq="7D", unit="s")
    table = pd.DataFrame(
        {
            "rain_mm": value,
            "rain_low_mm": np.minimum(low, value),
            "rain_high_mm": np.maximum(high, value),
            "rain_normal_mm": normal,
            **{
                event: np.broadcast_to(chance[0], chances.WEEKS)
                for event, chance in chances.week_chances(weights, days, terrain).items()
            },
        }
    ).round(2)
    table.insert(0, "first_day", starts)
    table.insert(1, "last_day", starts + 6 * ONE_DAY)
    return table.assign(rain_basis=FORECAST if days.informed[0, RAIN] else NORMAL)
