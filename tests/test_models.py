import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from cropyield_core.errors import CropyieldError
from cropyield_core.records.cleaning import clean_yields
from cropyield_core.sample import generate_yields
from cropyield_core.yields.backtest import backtest
from cropyield_core.yields.cases import forecast_cases, training_cases
from cropyield_core.yields.features import describe_records
from cropyield_core.yields.forecasting import forecast
from cropyield_core.yields.history import History
from cropyield_core.yields.models import MODELS
from cropyield_core.yields.running import running_median
from cropyield_core.yields.scores import crop_scores, yardstick
from cropyield_core.yields.totals import AREAS, YIELDS
from tests.rows import series

SOME_YEARS = st.dictionaries(st.integers(2000, 2015), st.floats(0, 8), min_size=2)


def described(records):
    return describe_records(History.from_records(records))


def test_the_recent_mean_halves_a_weight_in_two_years():
    cases = forecast_cases(described(series({2010: 1.0, 2012: 4.0})), [2013])
    assert MODELS["recent_mean"]().predict(cases) == pytest.approx([(0.5 * 1 + 4) / 1.5])


@given(SOME_YEARS)
def test_the_trend_is_the_least_squares_line(yields):
    line = np.polynomial.Polynomial.fit(list(yields), list(yields.values()), 1)
    cases = forecast_cases(described(series(yields)), [max(yields) + 3])
    assert MODELS["trend"]().predict(cases) == pytest.approx([max(line(max(yields) + 3), 0)], abs=1e-6)


@given(SOME_YEARS)
def test_the_running_median_matches_pandas(yields):
    values = pd.Series(yields).reindex(range(2000, 2016))
    np.testing.assert_allclose(running_median(values.to_numpy()[None], 7)[0], values.rolling(7, min_periods=1).median())


@settings(max_examples=6)
@given(st.integers(2008, 2018))
def test_a_records_features_ignore_later_years(sample_records, last_year):
    gappy = sample_records.sample(frac=0.9, random_state=last_year)
    earlier = described(gappy[gappy.year <= last_year]).drop(columns="series")
    everything = described(gappy).query("last_record_year <= @last_year").drop(columns="series")
    pd.testing.assert_frame_equal(earlier, everything.reset_index(drop=True))


@settings(max_examples=6)
@given(st.integers(0, 1000))
def test_training_pairs_an_earlier_record_with_a_later_one_of_the_same_series(sample_records, seed):
    history = History.from_records(sample_records.sample(frac=0.7, random_state=seed))
    cases = training_cases(describe_records(history), 500, seed)
    assert len(cases.drop_duplicates(["series", "last_record_year", "year"])) == 500
    assert (cases.horizon == cases.year - cases.last_record_year).all()
    assert cases.horizon.min() == 1
    np.testing.assert_array_equal(cases.observed_t_ha, history.yield_t_ha[cases.series, cases.year - history.years[0]])


@pytest.mark.parametrize("horizon", [1, 3])
def test_changing_later_records_cannot_change_an_earlier_forecast(sample_cells, horizon):
    """Through cleaning, features, every model, the area and the ranges."""

    def forecasts_for_2017(changed_from):
        changed = sample_cells.copy()
        later = changed.year.astype(int) >= changed_from
        for column, factor in (("area", 1.7), ("production", 0.4)):
            changed.loc[later, column] = (changed[column].astype(float) * factor).astype(str)
        rows = backtest(clean_yields(changed).records, [2017], [horizon], list(MODELS))
        assert set(rows.model) == set(MODELS)
        return rows[YIELDS + AREAS]

    untouched = forecasts_for_2017(9999)
    pd.testing.assert_frame_equal(forecasts_for_2017(2018 - horizon), untouched, check_exact=True)
    assert not forecasts_for_2017(2017 - horizon).equals(untouched)


def test_trees_find_the_planted_growth_and_ranges_hold():
    records = clean_yields(generate_yields(seed=2)).records
    scores = yardstick(crop_scores(backtest(records, range(2017, 2020), [5], list(MODELS)))).set_index("model")
    assert scores.score[["xgboost", "catboost"]].max() < scores.score[["trend", "recent_mean"]].min()
    assert scores.coverage.between(0.72, 0.92).all()


@pytest.mark.parametrize("model", MODELS)
def test_ranges_hold_the_forecast_and_widen_with_the_horizon(sample_records, model):
    rows = forecast(History.from_records(sample_records), [2020, 2027], {model: MODELS[model]()})
    assert ((rows.low_t_ha >= 0) & rows.yield_t_ha.between(rows.low_t_ha, rows.high_t_ha)).all()
    assert rows.area_ha.between(rows.area_low_ha, rows.area_high_ha).all()
    near, far = ((same.high_t_ha - same.yield_t_ha).to_numpy() for _, same in rows.groupby("year"))
    assert (far > near).all()


def test_too_few_records_are_refused():
    with pytest.raises(CropyieldError, match="too few"):
        forecast(History.from_records(series({2018: 1.0, 2019: 2.0})), [2020], {"trend": MODELS["trend"]()})


def test_the_yardstick_is_a_mean_over_crops_of_rmse_ratios():
    misses = [
        ("trend", "rice", 2),
        ("xgboost", "rice", 1),
        ("trend", "sugarcane", 10),
        ("xgboost", "sugarcane", 9),
    ]
    rows = pd.DataFrame(misses * 30, columns=["model", "crop", "miss"])
    rows = rows.assign(yield_t_ha=20 + rows.miss, low_t_ha=15 + rows.miss, high_t_ha=25 + rows.miss, observed_t_ha=20)
    unused = dict.fromkeys([*AREAS, "observed_area_ha", "production_low_t", "production_high_t"], 1)
    summary = yardstick(crop_scores(rows.assign(horizon=1, season="rabi", scored=True, **unused))).set_index("model")
    assert summary.loc["xgboost", ["score", "coverage"]].tolist() == pytest.approx([(0.5 + 0.9) / 2, 0.5])


def test_the_generator_is_seeded_and_its_droughts_bite():
    cells = generate_yields(seed=3)
    assert cells.equals(generate_yields(seed=3))
    assert not cells.equals(generate_yields(seed=4))
    soybean = cells[cells.crop == "soybean"]
    mean = (soybean.production.astype(float) / soybean.area.astype(float)).groupby(soybean.drought).mean()
    assert mean[True] / mean[False] == pytest.approx(0.55, abs=0.05)
