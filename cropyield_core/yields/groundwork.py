"""The cases that one set of records gives, and whatever the models fitted on them can share."""

import time
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property
from typing import TYPE_CHECKING, Any

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.records.checks import SERIES
from cropyield_core.yields.cases import forecast_cases, training_cases
from cropyield_core.yields.features import describe_records
from cropyield_core.yields.history import History
from cropyield_core.yields.response_fit import WeatherEffects, fit_effects
from cropyield_core.yields.season_weather import SeasonWeather
from cropyield_core.yields.weather_features import WeatherFeatures

if TYPE_CHECKING:
    from cropyield_core.yields.models.interface import YieldModel

SEED = 0
TRAINING_CASES = 150_000
RANGE_CASES = 60_000


class Groundwork:
    def __init__(self, history: History, years: Iterable[int], weather: SeasonWeather | None = None) -> None:
        self.history, self.weather, self.described = history, weather, describe_records(history)
        self.training = training_cases(self.described, TRAINING_CASES, SEED)
        self.cases = forecast_cases(self.described, years).join(history.series[SERIES], on="series")
        self._made: dict[Hashable, tuple[Any, float]] = {}
        self._saved_s = 0.0

    @cached_property
    def calibration(self) -> pd.DataFrame:
        cases = training_cases(self.described, RANGE_CASES, SEED + 1)
        return cases.join(self.history.series.crop, on="series")

    @cached_property
    def features(self) -> WeatherFeatures:
        return WeatherFeatures(self.history, self.required_weather())

    def required_weather(self) -> SeasonWeather:
        if self.weather is None:
            raise CropyieldError("This model, at this lead, needs the weather records: run `cropyield data fetch`.")
        return self.weather

    def effects(self) -> WeatherEffects:
        weather = self.required_weather()
        return self.once("effects", lambda: fit_effects(self.history, weather.monthly, weather.irrigated))

    def fitted[Model: YieldModel](self, model: Model) -> Model:
        """An ensemble's members are often fitted already, for tests of their own."""
        return self.once(repr(model), lambda: model.fit_on(self))

    def once[T](self, key: Hashable, make: Callable[[], T]) -> T:
        if key in self._made:
            self._saved_s += self._made[key][1]
        else:
            started = self.clock()
            self._made[key] = make(), self.clock() - started
        return self._made[key][0]

    def clock(self) -> float:
        """Seconds, as if nothing had been shared."""
        return time.perf_counter() + self._saved_s
