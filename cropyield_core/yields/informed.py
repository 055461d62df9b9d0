"""Moving published sowing forecasts by the weather that has been observed, or that is supposed."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from cropyield_core.crops import crop_year_label
from cropyield_core.errors import CropyieldError
from cropyield_core.publication import Publication
from cropyield_core.records.checks import KEY, SERIES
from cropyield_core.weather.departures import MONSOON, MonthlyWeather
from cropyield_core.yields.responses import Responses, departures_of, weather_seen
from cropyield_core.yields.totals import YIELDS
from cropyield_core.yields.what_if import WhatIf

_SEEN = ["effect", "weather_known", "last_month"]


@dataclass(frozen=True)
class WeatherInformer:
    """Responses are shares of a normal, so results that were built without weather borrow the shipped ones."""

    results: tuple[Publication, ...]
    recent: tuple[MonthlyWeather, ...]
    """The months fetched from NASA POWER, and those imported."""

    @cached_property
    def _sources(self) -> list[Publication]:
        return [results for results in self.results if "responses" in results.manifest["sha256"]]

    @cached_property
    def replay_years(self) -> list[int]:
        whole = [results.table("seasons", season=MONSOON).query("weather_known > 0.99") for results in self._sources]
        return sorted({year for seasons in whole for year in seasons.year.tolist()})

    def moved(self, forecasts: pd.DataFrame, crop: str, what_if: WhatIf | None) -> pd.DataFrame:
        """Adds `weather_t_ha`, the move; and for observed weather `weather_known` and `last_month`."""
        if what_if:
            rows = forecasts.merge(self._supposed(crop, what_if), how="left")
        else:
            rows = forecasts.merge(self._observed(crop, set(forecasts.year.unique())), how="left")
        rows = rows.assign(**rows.reindex(columns=_SEEN).astype(float).fillna(0))
        move = np.maximum(rows.pop("effect") * rows.normal_t_ha.fillna(rows.yield_t_ha), -rows.yield_t_ha)
        return rows.assign(weather_t_ha=move, **{column: np.maximum(rows[column] + move, 0) for column in YIELDS})

    def _supposed(self, crop: str, what_if: WhatIf) -> pd.DataFrame:
        if not self._sources:
            raise CropyieldError("These forecasts were built without weather records, so they cannot answer a what-if.")
        if what_if.replay is None:
            responses = self._responses(crop)
            effect = responses.supposed(what_if.monsoon_pct / 100, what_if.rain_pct / 100, what_if.heat_c)
            return responses.table[SERIES].assign(effect=effect)
        if what_if.replay not in self.replay_years:
            span = " to ".join(crop_year_label(self.replay_years[end]) for end in (0, -1))
            raise CropyieldError(f"The weather of {what_if.replay} cannot be replayed. Choose a year from {span}.")
        return self._observed(crop, {what_if.replay})[[*SERIES, "effect"]]

    def _observed(self, crop: str, years: set[int]) -> pd.DataFrame:
        """From the source that has seen most of each season. Two are never mixed within one."""
        found = [self._published(results, crop, years) for results in self._sources]
        if not found:
            return pd.DataFrame(columns=[*KEY, *_SEEN]).astype({"district_id": int, "year": int})
        rows = pd.concat([*found, *(rows for weather in self.recent for rows in self._live(weather, crop, years))])
        return rows.sort_values("weather_known", ascending=False, kind="stable").drop_duplicates(KEY)

    @staticmethod
    def _published(results: Publication, crop: str, years: set[int]) -> pd.DataFrame:
        seasons = results.table("seasons")
        columns = [str(year) for year in sorted(years & set(seasons.year))]
        rows = results.table("effects", [*SERIES, *columns], crop=crop).melt(
            SERIES, var_name="year", value_name="effect"
        )
        return rows.astype({"year": int}).assign(effect=rows.effect / 100).merge(seasons)

    def _live(self, weather: MonthlyWeather, crop: str, years: set[int]) -> list[pd.DataFrame]:
        responses = self._responses(crop)
        departures = departures_of(responses.table, weather)
        effect, (known, last_month) = responses.observed(departures), weather_seen(responses.table, departures)
        return [
            responses.table[SERIES].assign(
                year=year, effect=effect[:, at], weather_known=known[:, at].round(2), last_month=last_month[:, at]
            )
            for at, year in enumerate(weather.years)
            if year in years
        ]

    def _responses(self, crop: str) -> Responses:
        tables = pd.concat(results.table("responses", crop=crop) for results in self._sources)
        return Responses(tables.drop_duplicates(SERIES, ignore_index=True))
