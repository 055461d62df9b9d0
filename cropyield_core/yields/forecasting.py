"""From records to forecasts. Published forecasts and backtests both come through here."""

from collections.abc import Iterable, Mapping

import numpy as np
import pandas as pd

from cropyield_core.records.checks import SERIES
from cropyield_core.yields.area import AreaModel
from cropyield_core.yields.cases import forecast_cases, training_cases
from cropyield_core.yields.features import YIELD_FEATURES, describe_records
from cropyield_core.yields.history import History
from cropyield_core.yields.liveness import live_series
from cropyield_core.yields.models.interface import YieldModel
from cropyield_core.yields.ranges import ErrorRange

SEED = 0
TRAINING_CASES = 150_000
RANGE_CASES = 60_000


def forecast(history: History, years: Iterable[int], models: Mapping[str, YieldModel]) -> pd.DataFrame:
    """One row a model, series and year. Series that have ended are included, with `live` false."""
    described = describe_records(history)
    training = training_cases(described, TRAINING_CASES, SEED)
    calibration = training_cases(described, RANGE_CASES, SEED + 1)
    cases = forecast_cases(described, years)

    series = history.series[SERIES].assign(live=live_series(history))
    shared = cases[["series", "year", "last_record_year", "record_count", "last_area_ha"]].join(series, on="series")
    shared = shared.drop(columns="series").join(AreaModel(SEED).fit(calibration).predict(cases))
    return pd.concat(
        [
            shared.join(_yield_with_range(model.fit(training), calibration, cases)).assign(model=name)
            for name, model in models.items()
        ],
        ignore_index=True,
    )


def _yield_with_range(model: YieldModel, calibration: pd.DataFrame, cases: pd.DataFrame) -> pd.DataFrame:
    errors = (calibration.observed_t_ha - model.predict(calibration)) / calibration.scale_t_ha
    error_range = ErrorRange(YIELD_FEATURES, widening=1.05, widening_per_year=0.04, seed=SEED)
    below, above = error_range.fit(calibration, errors.to_numpy()).bounds(cases)
    yield_t_ha = model.predict(cases)
    return pd.DataFrame(
        {
            "yield_t_ha": yield_t_ha,
            "low_t_ha": np.maximum(yield_t_ha + below * cases.scale_t_ha, 0),
            "high_t_ha": yield_t_ha + above * cases.scale_t_ha,
        }
    )
