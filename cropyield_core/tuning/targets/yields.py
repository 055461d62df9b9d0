"""Yield models are tuned at sowing, on the five years before the test years."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import pandas as pd

from cropyield_core.crops import crop_year_label
from cropyield_core.errors import CropyieldError
from cropyield_core.gate import Permit
from cropyield_core.progress import Progress
from cropyield_core.records.checks import KEY
from cropyield_core.records.fetch import fetched_yields
from cropyield_core.records.store import records_fingerprint, required_yields
from cropyield_core.scoring.board import relative_error
from cropyield_core.tunable import Tuned
from cropyield_core.tuning.targets.interface import Target, values_hash
from cropyield_core.workspace import Workspace
from cropyield_core.yields import results
from cropyield_core.yields.backtest import (
    KNOWN_WITHIN_YEARS,
    is_scored,
    make_model,
    months_for,
    observed_rows,
    years_to_test,
)
from cropyield_core.yields.build import publish_forecasts
from cropyield_core.yields.comparison import REFERENCE
from cropyield_core.yields.groundwork import Groundwork
from cropyield_core.yields.history import History
from cropyield_core.yields.models import DEFAULT_MODEL, MODELS
from cropyield_core.yields.models.interface import YieldModel
from cropyield_core.yields.outlook import Outlook
from cropyield_core.yields.scores import YARDSTICK_CROPS
from cropyield_core.yields.season_weather import SeasonWeather

_VALIDATION_YEARS = 5


class Fold:
    """The records up to one year, and the scored harvests of every validation year after it."""

    def __init__(self, records: pd.DataFrame, origin: int, years: list[int], weather: SeasonWeather | None) -> None:
        history = History.from_records(records[records.year <= origin])
        self.groundwork = Groundwork(history, [year for year in years if year > origin], weather)
        cases = self.groundwork.cases.merge(observed_rows(records), on=KEY)
        main = cases.crop.isin(YARDSTICK_CROPS) & (cases.last_record_year > origin - KNOWN_WITHIN_YEARS)
        self.cases = cases[main & is_scored(cases)]
        if self.cases.empty:
            raise CropyieldError("The validation years hold no harvest of a main crop on 1,000 ha or more.")
        self.reference = self.errors(make_model(REFERENCE).predict(self.cases), REFERENCE)

    def tested(self, model: YieldModel) -> pd.DataFrame:
        cases = self.groundwork.once(("scored", type(model)), lambda: model.read(self.groundwork, self.cases))
        return self.errors(model.fit_on(self.groundwork).predict(cases))

    def errors(self, predicted: Any, model: str = "trial") -> pd.DataFrame:
        squared = ((predicted - self.cases.observed_t_ha) ** 2).groupby(self.cases.crop).sum(skipna=False)
        return squared.reset_index(name="squared_error").assign(model=model)


def yardstick_score(errors: list[pd.DataFrame]) -> float:
    rows = pd.concat(errors)
    return float(relative_error(rows, "crop", REFERENCE)["trial"] if rows.squared_error.notna().all() else "nan")


class YieldTarget(Target):
    results = results.NAME
    metric = "RMSE over the trend's"

    def __init__(self, workspace: Workspace, model: str) -> None:
        super().__init__(workspace, model)
        stored = required_yields(workspace)
        records = stored.table("records")
        test_years = years_to_test(History.from_records(records))[0]
        self.records = records[records.year < min(test_years, default=0)]
        self.years = years_to_test(History.from_records(self.records), _VALIDATION_YEARS)[0] if test_years else []
        if not self.years:
            raise CropyieldError(
                "Tuning takes nine years of records: five to learn from, one to judge by, three to test."
            )
        self.origins = [year - 1 for year in self.years[::2]]
        self.validation = f"{crop_year_label(self.years[0])} to {crop_year_label(self.years[-1])}, from earlier years"
        published = months_for(make_model(model), workspace)
        self.months = published.table("months") if published else None
        self.fingerprint = values_hash(records_fingerprint(stored), "" if self.months is None else self.months)
        self._folds: dict[int, Fold] = {}
        self._weather = SeasonWeather.of(published) if published else None

    @classmethod
    def tunable(cls) -> list[str]:
        return [name for name, model in MODELS.items() if model.has_search_space()]

    @classmethod
    def library(cls, model: str) -> str | None:
        return MODELS[model].library

    @classmethod
    def fetch(cls, workspace: Workspace, model: str, progress: Progress) -> None:
        fetched_yields(workspace, progress)
        months_for(make_model(model), workspace, progress)

    def make(self, model: str, parameters: dict[str, Any], device: str) -> YieldModel:
        settings: dict[str, Any] = {**parameters, "device": device}
        return replace(make_model(model), **settings)

    def fold(self, origin: int) -> Fold:
        if origin not in self._folds:
            self._folds[origin] = Fold(self.records, origin, self.years, self._weather)
        return self._folds[origin]

    def scores(self, model: YieldModel) -> Iterator[tuple[float, str]]:
        errors = []
        for fold in map(self.fold, self.origins):
            errors += [fold.reference, fold.tested(model)]
            yield yardstick_score(errors), model.device_used

    def untuned_in_use(self) -> str:
        models = (results.manifest["model"] for _, results in Outlook.of(self.workspace).layers)
        return next((model for model in models if model in MODELS), DEFAULT_MODEL)

    def publish(self, permit: Permit, tuned: Tuned | None, progress: Progress) -> None:
        publish_forecasts(permit, tuned or DEFAULT_MODEL, [], progress)
