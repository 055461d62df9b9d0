"""The columns that commands and downloads give, in order."""

import pandas as pd

_PLACE_AND_TIME = ["state", "district", "crop", "season", "year"]
_YIELD = [*_PLACE_AND_TIME, "yield_t_ha", "low_t_ha", "high_t_ha"]
_AREA = ["area_ha", "area_low_ha", "area_high_ha"]
FORECAST_COLUMNS = [
    *_YIELD,
    *_AREA,
    *["production_t", "production_low_t", "production_high_t"],
    *[
        "last_record_year",
        "horizon",
        "record_count",
        "yield_from",
        "area_includes",
        "model",
        "results",
        "lgd_code",
        "poor_chance",
    ],
    *["normal_t_ha", "change_pct", "shortfall_t", "shortfall_pct", "weather_t_ha", "weather_known", "weather_to"],
    *["basis", "official_t_ha"],
]
BACKTEST_COLUMNS = [
    *_YIELD,
    "observed_t_ha",
    *_AREA,
    *["observed_area_ha", "last_record_year", "horizon", "lead", "model", "scored", "lgd_code"],
]
STATE_BACKTEST_COLUMNS = [
    *["state", "crop", "year", "yield_t_ha", "production_t", "low_t", "high_t", "observed_t", "last_year_t"],
    *["area_ha", "observed_area_ha", "status", "lead", "scored"],
]
OBSERVED_COLUMNS = [
    *_PLACE_AND_TIME,
    "yield_t_ha",
    "area_ha",
    "production_t",
    "yield_from",
    "area_includes",
    "lgd_code",
]


def tidy(rows: pd.DataFrame, columns: list[str]) -> pd.DataFrame:
    return rounded(rows[columns]).sort_values(_PLACE_AND_TIME, ignore_index=True)


def rounded(rows: pd.DataFrame) -> pd.DataFrame:
    return rows.round({column: 4 if column.endswith("_t_ha") else 2 for column in rows})
