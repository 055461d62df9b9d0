"""From records to forecasts. Published forecasts and backtests both come through here."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.records.checks import SERIES
from cropyield_core.yields.area import AreaModel
from cropyield_core.yields.features import YIELD_FEATURES
from cropyield_core.yields.groundwork import SEED, Groundwork
from cropyield_core.yields.liveness import live_series
from cropyield_core.yields.models.interface import YieldModel
from cropyield_core.yields.normals import filled_years, recorded_sum
from cropyield_core.yields.ranges import ErrorRange

_CARRIED = ["year", "last_record_year", "record_count", "last_area_ha", "recent_mean_t_ha", "naive_error_t_ha"]


@dataclass(frozen=True)
class Fit:
    """One model, just after it has forecast its `cases`."""

    name: str
    model: YieldModel
    cases: pd.DataFrame
    train_s: float
    predict_s: float


def forecast(
    groundwork: Groundwork, models: Iterable[tuple[str, YieldModel]], on_fit: Callable[[Fit], None] = lambda fit: None
) -> pd.DataFrame:
    """One row a model and case. Series that have ended are included, with `live` false."""
    cases, history = groundwork.cases, groundwork.history
    shared = cases[[*SERIES, *_CARRIED]].assign(live=cases.series.map(live_series(history)))
    series, column = cases.series.to_numpy(), cases.year.to_numpy() - history.years[0]
    shared["recorded_sum_t_ha"] = recorded_sum(
        filled_years(history.yield_t_ha), series, column, cases.horizon.to_numpy()
    )
    shared = shared.join(AreaModel(SEED).fit(groundwork.calibration).predict(cases))
    results = [
        shared.join(_yield_with_range(groundwork, name, model, on_fit)).assign(model=name, lead=model.lead)
        for name, model in models
    ]
    return pd.concat(results, ignore_index=True)


def _yield_with_range(
    groundwork: Groundwork, name: str, model: YieldModel, on_fit: Callable[[Fit], None]
) -> pd.DataFrame:
    started = groundwork.clock()
    model, cases = groundwork.fitted(model), model.read(groundwork, groundwork.cases)
    fitted = groundwork.clock()
    rows = pd.DataFrame(model.answers(cases))
    on_fit(Fit(name, model, cases, fitted - started, groundwork.clock() - fitted))

    def bounds() -> tuple[Floats, Floats]:
        calibration = model.read(groundwork, groundwork.calibration)
        errors = (calibration.observed_t_ha - model.predict(calibration)) / calibration.scale_t_ha
        error_range = ErrorRange(YIELD_FEATURES, widening=1.0, widening_per_year=0.03, seed=SEED, by_crop=True)
        return error_range.fit(calibration, errors.to_numpy()).bounds(cases)

    # A baseline is the same at both leads.
    below, above = groundwork.once(("range", name, model.reads_weather and model.lead), bounds)
    return rows.assign(
        season_weather=cases.get("season_weather", 0.0),
        low_t_ha=np.maximum(rows.yield_t_ha + below * cases.scale_t_ha, 0),
        high_t_ha=rows.yield_t_ha + above * cases.scale_t_ha,
    )
