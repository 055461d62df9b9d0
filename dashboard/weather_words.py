"""A week's weather in plain words."""

import pandas as pd

from cropyield_core.weather.events import RAINY_DAY_MM
from cropyield_core.weather.forecast import FORECAST

_NOTICEABLE_C = 1
_NOTICEABLE_RAIN_SHARE = 0.25


def day_label(day: pd.Timestamp) -> str:
    return f"{day.day} {day:%b %Y}"


def chance(share: float) -> str:
    """Never certain, and no finer than the model can tell."""
    percent = 5 * round(share * 20)
    return "under 5%" if share < 0.05 else "over 95%" if share > 0.95 else f"{percent}%"


def rain_headline(week: pd.Series) -> str:
    if week.rain_basis != FORECAST:
        return "Usually some rain" if week.rain_chance >= 0.5 else "Usually dry"
    if week.rain_chance < 0.2:
        return "Dry, as is usual" if week.rain_normal_mm < 2 * RAINY_DAY_MM else "Very likely dry"
    if week.rain_chance < 0.5:
        return "Probably dry"
    share = week.rain_mm / max(week.rain_normal_mm, RAINY_DAY_MM) - 1
    if abs(share) < _NOTICEABLE_RAIN_SHARE:
        return "Rain likely"
    return "Rain likely, more than usual" if share > 0 else "Rain likely, less than usual"


def temperature_line(label: str, days: pd.DataFrame) -> str:
    line = f"{label} about **{days.value.mean():z.0f} °C**"
    departure = (days.value - days.normal).mean()
    if abs(departure) >= _NOTICEABLE_C:
        line += f", {abs(departure):.0f}° {'warmer' if departure > 0 else 'cooler'} than usual"
    return line
