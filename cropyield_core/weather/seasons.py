"""Each past season's rain and heat in every district."""

import pandas as pd

from cropyield_core.weather.climate import MONTH_DAYS, from_neighbours, grid_sources
from cropyield_core.weather.later_months import later_rain, later_temperature, usual_rain_mm
from cropyield_core.weather.series import CatalogueWeather

# Counted from January of the crop year's first calendar year: 13 is the next January.
SEASON_MONTHS = {
    "kharif": range(6, 11),
    "autumn": range(6, 11),
    "winter": range(6, 13),
    "rabi": range(11, 16),
    "summer": range(14, 18),
    "whole_year": range(6, 18),
}
HOT_DAY_C = 35
_MIN_DAYS_IN_MONTH = 25
_KEY = ["district_id", "year", "month"]


def monthly_weather(weather: CatalogueWeather, normals: pd.DataFrame) -> pd.DataFrame:
    """Every district's months, beside their normals. Where `rain_seen` is under 1, rain is that share's, scaled up."""
    normal = normals.pivot(index=["district_id", "month"], columns="variable", values="mean")
    normal_mm = normal.rain_mm.unstack() * MONTH_DAYS
    records, temperature = weather.records, _monthly_temperature(weather)
    rain = _filled_rain(records.table("monthly_rain"), normal_mm).assign(rain_seen=1.0)
    if records.has("recent_months"):
        temperature = pd.concat([temperature, later_temperature(records.table("recent_months"), temperature)])
    if (later := later_rain(records, rain)) is not None:
        seen = later.groupby(["year", "month"]).rain_seen.first()
        rain = pd.concat([rain, _filled_rain(later, usual_rain_mm(rain).unstack()).join(seen, on=["year", "month"])])
    months = temperature.merge(rain, on=_KEY, how="outer")
    months = months.join(normal[["tmax_c", "tmin_c"]].add_prefix("normal_"), on=["district_id", "month"])
    return months.join(normal_mm.stack().rename("normal_rain_mm"), on=["district_id", "month"])


def last_day_observed(months: pd.DataFrame) -> pd.Timestamp:
    last = months.sort_values(["year", "month"]).iloc[-1].fillna(1)
    first = pd.Timestamp(int(last.year), int(last.month), 1)
    return first + pd.Timedelta(days=round(last.rain_seen * first.days_in_month) - 1)


def season_weather(weather: CatalogueWeather, months: pd.DataFrame) -> pd.DataFrame:
    """A figure is empty unless every month of the season has it."""
    seasons = []
    for season, span in SEASON_MONTHS.items():
        late = months.month < span[0]
        within = months.assign(year=months.year - late)[(months.month + 12 * late).isin(span)]
        grouped = within.drop(columns="month").groupby(["district_id", "year"])
        totals = grouped.sum(min_count=len(span))
        temperatures = totals.columns[totals.columns.str.endswith("_c")]
        totals[temperatures] /= len(span)
        seasons.append(totals.dropna(subset=["rain_mm", "tmax_c"], how="all").assign(season=season))
    rows = pd.concat(seasons).round(2).reset_index()
    return rows.join(grid_sources(weather).borrowed.rename("temperature_borrowed"), on="district_id")


def _monthly_temperature(weather: CatalogueWeather) -> pd.DataFrame:
    grid = weather.records.table("grid")
    grid = grid.assign(hot_days=(grid.tmax_c >= HOT_DAY_C).astype(float).where(grid.tmax_c.notna()))
    dates = grid.pop("date").dt
    grouped = grid.groupby(["cell", dates.year.rename("year"), dates.month.rename("month")])
    months = grouped.agg({"tmax_c": "mean", "tmin_c": "mean", "hot_days": "sum"}).astype(float)
    months = months.where(grouped.count() >= _MIN_DAYS_IN_MONTH).reset_index()
    return weather.cells.cell.reset_index().merge(months).drop(columns="cell")


def _filled_rain(reported: pd.DataFrame, normal_mm: pd.DataFrame) -> pd.DataFrame:
    """A district with no report takes its neighbours' share of their normal: totals do not carry over hills."""
    filled = []
    for (year, month), reports in reported.groupby(["year", "month"]):
        own_mm = reports.set_index("district_id").rain_mm
        # The added millimetres keep a shower in a dry month from being a hundred times normal.
        base_mm = normal_mm[month] + 10
        share, lenders = from_neighbours((own_mm / base_mm[own_mm.index]).to_frame())
        borrowed = lenders.reindex(share.index).notna().astype(float)
        rain = {"rain_mm": share.iloc[:, 0] * base_mm, "rain_months_borrowed": borrowed}
        filled.append(pd.DataFrame(rain).assign(year=year, month=month))
    return pd.concat(filled).reset_index()
