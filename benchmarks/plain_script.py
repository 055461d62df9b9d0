"""What an analyst would otherwise run: pandas over the source file, and one fit a series or a year.

python benchmarks/plain_script.py predict|backtest FILE [STATE]
"""

import sys

import numpy as np
import pandas as pd

SERIES = ["State", "District", "Crop", "Season"]


def read(path, state):
    rows = pd.read_csv(path).rename(columns=str.strip).dropna()
    rows[SERIES] = rows[SERIES].apply(lambda text: text.str.strip())
    rows["Yield"] = rows.Production / rows.Area
    return rows[rows.State == state] if state else rows


def predict(rows):
    rice = rows[rows.Crop == "Rice"].groupby(SERIES).filter(lambda series: series.Crop_Year.nunique() > 1)
    return rice.groupby(SERIES).apply(lambda series: np.polyval(np.polyfit(series.Crop_Year, series.Yield, 1), 2026))


def backtest(rows):
    """CatBoost on raw categories, at the size that the CatBoost paper chose."""
    from catboost import CatBoostRegressor

    features, results = [*SERIES, "Crop_Year"], []
    for year in range(2015, 2020):
        known, tested = rows[rows.Crop_Year < year], rows[rows.Crop_Year == year]
        model = CatBoostRegressor(1000, 0.1, 5, cat_features=SERIES, verbose=False, allow_writing_files=False)
        model.fit(known[features], np.log1p(known.Yield))
        results.append(tested.assign(Forecast=np.expm1(model.predict(tested[features]))))
    return pd.concat(results)


if __name__ == "__main__":
    task, path, *state = sys.argv[1:]
    print({"predict": predict, "backtest": backtest}[task](read(path, "".join(state))).to_csv())
