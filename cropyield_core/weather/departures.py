"""How far each season's weather lay from the usual, over whatever part of it has been observed."""

from dataclasses import dataclass, replace
from functools import cache, lru_cache
from typing import Self

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats, Ints
from cropyield_core.places.districts import district_table
from cropyield_core.places.geometry import distances_km, district_points
from cropyield_core.publication import Publication
from cropyield_core.weather.seasons import SEASON_MONTHS

NEARBY_KM = 60
_MISSING_DAYS = 3
MONSOON = "kharif"
DRY_SEASONS = ("rabi", "summer")


@dataclass(frozen=True)
class Departure:
    """By district, or series, and crop year. A month that was not observed counts as usual."""

    value: Floats
    known: Floats
    """The share that was observed: of the usual rain, or of the months."""
    last_month: Floats
    """The latest observed one, counted from January of year 0. It is 0 where there is none."""
    usual: Floats


@dataclass(frozen=True)
class MonthlyWeather:
    """Arrays are by district, and month from January of the first of `years`. NaN was not observed."""

    years: Ints
    rain_mm: Floats
    tmax_c: Floats
    usual_until: int = 9999
    """The last crop year that shapes what is usual."""

    @classmethod
    def from_months(cls, months: pd.DataFrame) -> Self:
        """`months` has district_id, year, month, rain_mm and tmax_c."""
        districts, years = district_table().index, np.arange(months.year.min() - 1, months.year.max() + 1)
        cells = (districts.get_indexer(months.district_id), 12 * (months.year - years[0]) + months.month - 1)
        # One more year, since a crop year reaches into the next.
        rain_mm, tmax_c = np.full((2, len(districts), 12 * (len(years) + 1)), np.nan)
        rain_mm[cells], tmax_c[cells] = months.rain_mm, months.tmax_c
        return cls(years, rain_mm, tmax_c)

    def nearby(self) -> Self:
        """Each district with its neighbours: one gauge's slip matters less, and crops answer to wide droughts."""

        def blurred(values: Floats) -> Floats:
            known = np.isfinite(values)
            return np.where(known, _closeness() @ np.nan_to_num(values) / (_closeness() @ known + 1e-12), np.nan)

        return replace(self, rain_mm=blurred(self.rain_mm), tmax_c=blurred(self.tmax_c))

    def rain(self, season: str) -> Departure:
        """As a share of the season's usual total."""
        anomaly, usual = self._season(self.rain_mm, season)
        total = usual.sum(axis=2) + 1e-9
        known = np.nansum(usual * np.isfinite(anomaly), axis=2) / total
        return self._departure(np.nansum(anomaly, axis=2) / total, known, anomaly, total, season)

    def heat(self, season: str) -> Departure:
        """In °C of the season's mean daily maximum."""
        anomaly, usual = self._season(self.tmax_c, season)
        value, known = np.nan_to_num(anomaly).mean(axis=2), np.isfinite(anomaly).mean(axis=2)
        return self._departure(value, known, anomaly, usual.mean(axis=2), season)

    def _season(self, values: Floats, season: str) -> tuple[Floats, Floats]:
        by_year = values[:, self._months(season) - 12 * self.years[0]]
        earlier = by_year[:, self.years <= self.usual_until]
        with np.errstate(invalid="ignore"):
            usual = (np.nansum(earlier, axis=1) / np.isfinite(earlier).sum(axis=1))[:, None]
        return by_year - usual, usual

    def _months(self, season: str) -> Ints:
        return 12 * self.years[:, None] + SEASON_MONTHS[season] - 1

    def _departure(self, value: Floats, known: Floats, anomaly: Floats, usual: Floats, season: str) -> Departure:
        last_month = (self._months(season) * np.isfinite(anomaly)).max(axis=2).astype(float)
        return Departure(np.nan_to_num(value), np.nan_to_num(known), last_month, np.broadcast_to(usual, value.shape))


@lru_cache(maxsize=4)
def published_weather(months: Publication, nearby: bool) -> MonthlyWeather:
    weather = MonthlyWeather.from_months(months.table("months"))
    return weather.nearby() if nearby else weather


def whole_months(days: pd.DataFrame) -> pd.DataFrame:
    """Total rain and mean maximum by district_id, year and month, from rows with a `date`."""
    keys = [days.district_id, days.date.dt.year.rename("year"), days.date.dt.month.rename("month")]
    grouped, length = (
        days.reindex(columns=["rain_mm", "tmax_c"]).groupby(keys),
        days.date.dt.days_in_month.groupby(keys).first(),
    )
    months = grouped.mean().where(grouped.count().ge(length - _MISSING_DAYS, axis="index"))
    return months.assign(rain_mm=months.rain_mm * length).round(2).reset_index()


def month_labels(last_month: pd.Series) -> pd.Series:
    """As 2022-10."""
    counts = last_month[last_month > 0].astype(int)
    labels = {count: f"{count // 12}-{count % 12 + 1:02}" for count in counts.unique()}
    return last_month.map(labels).astype("str")


@cache
def _closeness() -> Floats:
    points = district_points(district_table().index)
    return np.exp(-((distances_km(points, points) / NEARBY_KM) ** 2) / 2)
