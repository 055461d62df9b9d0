"""Each daily weather variable's unit and legal range, in one table."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Variable:
    name: str
    unit: str
    lowest: float
    highest: float


VARIABLES = {
    "tmean_c": Variable("Mean temperature", "°C", -60, 55),
    "tmax_c": Variable("Maximum temperature", "°C", -60, 57),
    "tmin_c": Variable("Minimum temperature", "°C", -60, 50),
    "rh_pct": Variable("Humidity", "%", 0, 100),
    "rain_mm": Variable("Rain", "mm", 0, 2000),
    "rh_max_pct": Variable("Maximum humidity", "%", 0, 100),
    "rh_min_pct": Variable("Minimum humidity", "%", 0, 100),
    "rain_max_mm": Variable("Rain in the wettest hour", "mm", 0, 2000),
    "rain_min_mm": Variable("Rain in the driest hour", "mm", 0, 2000),
}
FORECAST_VARIABLES = list(VARIABLES)[:5]
