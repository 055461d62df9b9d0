"""What each group of inputs adds to `ensemble`, one year ahead, and how a season's months sharpen it.

python -m benchmarks.ablation               the test years, 2020-2022
python -m benchmarks.ablation --validation  2015-2019
"""

import sys
from collections import defaultdict
from dataclasses import replace
from unittest.mock import patch

import numpy as np
import pandas as pd

from cropyield_core.progress import silent
from cropyield_core.records.store import required_yields
from cropyield_core.tuning.targets.yields import Fold, yardstick_score
from cropyield_core.weather.build import fetched_months
from cropyield_core.weather.departures import VARIABLES
from cropyield_core.workspace import Workspace
from cropyield_core.yields.causes import cause_of
from cropyield_core.yields.features import YIELD_FEATURES
from cropyield_core.yields.models.ensemble import Ensemble
from cropyield_core.yields.models.ratio import RatioModel
from cropyield_core.yields.responses import departures_of
from cropyield_core.yields.season_weather import SeasonWeather

GROUPS = ["time", "own_record", "surroundings", "area"]
MONTHS = {"June": 6, "July": 7, "August": 8, "September": 9, "October": 10, "January": 13, "the season's end": 17}
USUAL_TARGET = RatioModel.target


def without(fold, groups):
    """Hidden inputs become constants. The weights of the cases stay as they were."""
    hidden = {name: 1.0 for name in YIELD_FEATURES if cause_of(name) in groups}
    fold.groundwork.training = fold.groundwork.training.eval("kept = country_ratio").assign(**hidden)
    fold.cases = fold.cases.assign(**hidden)

    def target(model, cases):
        return USUAL_TARGET(model, cases.assign(country_ratio=cases.kept))

    with patch.object(RatioModel, "target", target):
        return fold.tested(Ensemble())


def month_by_month(fold, year):
    model, effects = Ensemble().fit_on(fold.groundwork), fold.groundwork.effects()
    cases, weather = model.read(fold.groundwork, fold.cases), effects.weather
    yield "no weather", fold.errors(model.predict(cases.assign(recent_weather=0.0)))
    yield "past seasons' weather", fold.errors(model.predict(cases))
    for name, month in MONTHS.items():
        unseen = np.where(np.arange(weather.rain_mm.shape[1]) < 12 * (year - weather.years[0]) + month, 0, np.nan)
        so_far = replace(weather, **{each: getattr(weather, each) + unseen for each in VARIABLES})
        in_season = effects.responses.observed(departures_of(effects.responses.table, so_far))
        informed = replace(effects, in_season=in_season).added_to(fold.cases, knows_season=True)
        yield f"weather to {name}", fold.errors(model.predict(informed))


def main():
    workspace, errors = Workspace.open(), defaultdict(list)
    records = required_yields(workspace).table("records")
    weather = SeasonWeather.of(fetched_months(workspace, silent))
    for year in range(2015, 2020) if "--validation" in sys.argv else range(2020, 2023):
        for count, group in enumerate(GROUPS[:-1], 1):
            fold = Fold(records, year - 1, [year], None)
            errors[f"up to {group}"] += [fold.reference, without(fold, GROUPS[count:])]
        fold = Fold(records, year - 1, [year], weather)
        for name, misses in month_by_month(fold, year):
            errors[name] += [fold.reference, misses]
    print(pd.Series({name: yardstick_score(parts) for name, parts in errors.items()}).round(4).to_string())


if __name__ == "__main__":
    main()
