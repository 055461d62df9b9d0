"""Chances of rain, heavy rain, dry spells and heat: logistic regressions on the normals and SG's forecast."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from cropyield_core.arrays import Floats
from cropyield_core.weather.normals import HUMIDITY, RAIN, TMAX, TMEAN
from cropyield_core.weather.sg.daily import Days
from cropyield_core.weather.sg.members import Weights, sigmoid

# India Meteorological Department's thresholds.
RAINY_DAY_MM = 2.5
HEAVY_RAIN_MM = 64.5
DRY_BELOW, WET_FROM = 0.8, 1.2
HEAT_FROM_C = {"plains": 40, "coast": 37, "hills": 30}
HEAT_ABOVE_NORMAL_C = 4.5
HEAT_ANYWHERE_C = 45
DRY_SPELL_DAYS = 14
WEEKS = 4


def weekly(values: Floats) -> Floats:
    """Forecast by week by day, from forecast by day."""
    return values[:, : 7 * WEEKS].reshape(len(values), WEEKS, 7)


def longest_dry_run(rain_mm: Floats) -> Floats:
    day = np.arange(rain_mm.shape[-1])
    last_rainy = np.maximum.accumulate(np.where(rain_mm >= RAINY_DAY_MM, day, -1), axis=-1)
    return (day - last_rainy).max(axis=-1) + 0 * rain_mm.sum(axis=-1)


@dataclass(frozen=True)
class RainAmount:
    """Something measured over a period's rain. One regression gives its chance of reaching any threshold."""

    name: str
    periods: Callable[[Floats], Floats]
    measure: Callable[[Floats], Floats]
    thresholds: Floats

    def drivers(self, days: Days) -> Floats:
        """Forecast by period by: normal rain, then how the forecast departs from the normals."""
        normal, value = (np.log1p(self.periods(rows[..., RAIN]).sum(axis=2)) for rows in (days.normal, days.value))
        anomaly = np.nan_to_num((days.value - days.normal) / days.spread)
        others = [self.periods(anomaly[..., variable]).mean(axis=2) for variable in (RAIN, HUMIDITY, TMEAN)]
        others.append(self.periods(np.nan_to_num(days.steadiness)).mean(axis=2))
        blind = np.broadcast_to(~days.informed[:, RAIN, None], normal.shape)
        departures = np.stack([value - normal, *others], axis=2) * ~blind[..., None]
        return np.concatenate([normal[..., None], departures, blind[..., None]], axis=2)

    def chance(self, weights: Weights, days: Days, threshold: Floats | float) -> Floats:
        return sigmoid(amount_features(self.drivers(days), threshold) @ weights[f"chance.{self.name}"])

    def range(self, weights: Weights, days: Days) -> tuple[Floats, Floats]:
        """The amounts that are reached nine times in ten, and once in ten."""
        drivers = self.drivers(days)
        logits = [amount_features(drivers, threshold) @ weights[f"chance.{self.name}"] for threshold in self.thresholds]
        reached = np.minimum.accumulate(sigmoid(np.stack(logits)))
        amounts = np.concatenate([[0], self.thresholds])
        return amounts[(reached >= 0.9).sum(axis=0)], amounts[(reached >= 0.1).sum(axis=0)]


def amount_features(drivers: Floats, threshold: Floats | float) -> Floats:
    normal = drivers[..., 0] / 3
    level = np.broadcast_to(np.log1p(threshold) / 3, normal.shape)
    surface = np.stack([level**a * normal**b for a in range(4) for b in range(4 - a)], axis=-1)
    departures = drivers[..., 1:]
    return np.concatenate([surface, departures, departures * normal[..., None], departures * level[..., None]], axis=-1)


_AMOUNTS_MM = np.geomspace(0.2, 1000, 120)
DAY_RAIN = RainAmount("day_rain", lambda days: days[..., None], lambda mm: mm[..., 0], _AMOUNTS_MM[:100])
WEEK_RAIN = RainAmount("week_rain", weekly, lambda mm: mm.sum(axis=-1), _AMOUNTS_MM)
WETTEST_DAY = RainAmount("wettest_day", weekly, lambda mm: mm.max(axis=-1), _AMOUNTS_MM[25:90])
DRY_RUN = RainAmount("dry_run", lambda days: days[:, None], longest_dry_run, np.arange(10.0, 19))
RAIN_AMOUNTS = (DAY_RAIN, WEEK_RAIN, WETTEST_DAY, DRY_RUN)


def heat_threshold_c(days: Days, terrain: str) -> Floats:
    return np.clip(days.normal[..., TMAX] + HEAT_ABOVE_NORMAL_C, HEAT_FROM_C[terrain], HEAT_ANYWHERE_C)


def heat_features(days: Days, threshold_c: Floats) -> Floats:
    value = days.value[..., TMAX]
    margins = weekly((value - threshold_c) / np.maximum(days.high[..., TMAX] - value, 0.1))
    return np.stack([np.ones(margins.shape[:2]), margins.max(axis=2), margins.mean(axis=2)], axis=2)


def week_chances(weights: Weights, days: Days, terrain: str) -> dict[str, Floats]:
    """Each is forecast by week."""
    normal_mm = weekly(days.normal[..., RAIN]).sum(axis=2)
    not_dry, wet = (WEEK_RAIN.chance(weights, days, share * normal_mm) for share in (DRY_BELOW, WET_FROM))
    wet = np.minimum(wet, not_dry)
    rain = WETTEST_DAY.chance(weights, days, RAINY_DAY_MM)
    return {
        "dry_chance": 1 - not_dry,
        "normal_chance": not_dry - wet,
        "wet_chance": wet,
        "rain_chance": rain,
        "heavy_rain_chance": np.minimum(WETTEST_DAY.chance(weights, days, HEAVY_RAIN_MM), rain),
        "heat_chance": sigmoid(heat_features(days, heat_threshold_c(days, terrain)) @ weights["chance.heat"]),
    }
