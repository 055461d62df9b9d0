"""What an analyst would otherwise run: pandas over a file of records, and one fit a series or a year.

python benchmarks/plain_script.py predict|backtest FILE
"""

import sys

import numpy as np
import pandas as pd

SERIES = ["state", "district", "crop", "season"]


def predict(rows):
    rice = rows[rows.crop == "rice"].groupby(SERIES).filter(lambda series: series.year.nunique() > 1)
    return rice.groupby(SERIES).apply(lambda series: np.polyval(np.polyfit(series.year, series.t_ha, 1), 2026))


def backtest(rows):
    """CatBoost on raw categories, at the size that the CatBoost paper chose."""
    from catboost import CatBoostRegressor

    features, results = [*SERIES, "year"], []
    for year in range(2020, 2023):
        known, tested = rows[rows.year < year], rows[rows.year == year]
        model = CatBoostRegressor(1000, 0.1, 5, cat_features=SERIES, verbose=False, allow_writing_files=False)
        model.fit(known[features], np.log1p(known.t_ha))
        results.append(tested.assign(forecast=np.expm1(model.predict(tested[features]))))
    return pd.concat(results)


if __name__ == "__main__":
    task, path = sys.argv[1:]
    records = pd.read_csv(path)
    records["t_ha"] = records.production_t / records.area_ha
    print({"predict": predict, "backtest": backtest}[task](records).to_csv())
