"""Putting models through the yardstick, and publishing what the comparison shows of each."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import pandas as pd

from cropyield_core.crops import ANNUAL
from cropyield_core.gate import Permit
from cropyield_core.places.districts import district_table
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication, publish
from cropyield_core.records.store import records_fingerprint
from cropyield_core.scoring.sums import error_terms, summed
from cropyield_core.tunable import Tuned
from cropyield_core.yields.backtest import backtest, make_model, years_to_test
from cropyield_core.yields.cases import SOWING, is_poor
from cropyield_core.yields.comparison import BASELINES, LEAST_CELL_ROWS, SMALL_STATES, run_name
from cropyield_core.yields.forecasting import Fit
from cropyield_core.yields.groundwork import SEED
from cropyield_core.yields.history import History
from cropyield_core.yields.importance import importance
from cropyield_core.yields.scores import YARDSTICK_CROPS
from cropyield_core.yields.season_weather import SeasonWeather

LIBRARIES = ("numpy", "pandas", "xgboost", "catboost", "torch")
_INSPECTED_CASES = 2000


class Trial:
    def __init__(self, stored: Publication, months: Publication | None, official: pd.DataFrame) -> None:
        self.official = official
        self.records, self.fingerprint = stored.table("records"), records_fingerprint(stored)
        self.history = History.from_records(self.records)
        self.years, self.horizons = years_to_test(self.history)
        self.weather = SeasonWeather.of(months) if months else None
        self.weather_sha256 = months and months.manifest["sha256"]["months"]

    def run(
        self,
        permit: Permit,
        models: Sequence[tuple[str, str]],
        in_use: str | None,
        tuned: Tuned | None,
        progress: Progress,
    ) -> pd.DataFrame | None:
        """Test each name and lead that the weather allows. Returns the sowing rows of the baselines and `in_use`."""
        if not self.years:
            return None
        models = [each for each in dict.fromkeys(models) if self.weather or not make_model(*each, tuned).reads_weather]
        log, cells, kept, progress = _Log(self.years[-1]), [], [], stage(progress, 0, 0.97)
        request = self.records, self.years, self.horizons, models, self.weather
        for rows in backtest(*request, progress, log.note, tuned, self.official):
            cells.append(state_year_sums(rows[rows.scored]))
            wanted = rows.scored | ((rows.model == in_use) & (rows.horizon == 1))
            kept.append(rows[rows.model.isin([*BASELINES, in_use]) & (rows.lead == SOWING) & wanted])

        facts = {"records": self.fingerprint, "test_years": self.years, "seed": SEED}
        facts["versions"] = {library: version(library) for library in LIBRARIES}
        for (name, lead), sums in pd.concat(cells).groupby(["model", "lead"]):
            tables = {"cells": sums.dropna(axis="columns", how="all"), **log.tables[name, lead]}
            model = make_model(name, lead, tuned)
            read = self.weather_sha256 if model.reads_weather or model.gains_from_weather else None
            place = tuned.scores_name(lead) if tuned and name == tuned.label else run_name(name, lead)
            publish(permit, place, tables, {**facts, "weather_sha256": read, **log.facts[name, lead]})
        rows = pd.concat(kept)
        return rows if rows.scored.any() else None


def state_year_sums(backtest_rows: pd.DataFrame) -> pd.DataFrame:
    """The main crops' errors. States with few rows are summed together, so that no sum gives away a record."""
    rows = backtest_rows[backtest_rows.crop.isin(YARDSTICK_CROPS) & (backtest_rows.season != ANNUAL)]
    keys = rows[["model", "lead", "horizon", "crop", "year"]].assign(state=rows.district_id.map(district_table().state))
    whole = list(keys.columns[:-1])
    sizes = keys.value_counts(sort=False).sort_values(kind="stable")
    # The smallest states go in until the pool itself is large enough.
    before = sizes.groupby(whole).cumsum() - sizes
    pooled = (sizes < LEAST_CELL_ROWS) | before.between(1, LEAST_CELL_ROWS - 1)
    keys.loc[keys.join(pooled.rename("pooled"), on=list(keys)).pooled.astype(bool), "state"] = SMALL_STATES

    plain = rows.rename(columns=lambda column: column.removesuffix("_t_ha")).rename(columns={"yield": "predicted"})
    terms = error_terms(plain)
    if "poor_chance" in rows:
        poor, warned = is_poor(rows), rows.poor_chance >= 0.5
        chances = {"poor": poor, "warned": warned, "caught": poor & warned, "brier": (rows.poor_chance - poor) ** 2}
        terms = terms.assign(**chances)
    sums = summed(terms, keys)
    if "poor_chance" in rows:
        sums[list(chances)] = sums[list(chances)].where(sums.model.isin(rows.model[rows.poor_chance.notna()]), axis=0)
    return sums[sums.rows >= LEAST_CELL_ROWS]


class _Log:
    """Each model's time over all its fits, and the workings of the fit that forecast the last year one year ahead."""

    def __init__(self, last_year: int) -> None:
        self.last_year = last_year
        self.facts: dict[tuple[str, str], dict[str, Any]] = defaultdict(lambda: defaultdict(int))
        self.tables: dict[tuple[str, str], dict[str, pd.DataFrame]] = defaultdict(dict)

    def note(self, fit: Fit) -> None:
        model, facts = fit.model, self.facts[fit.name, fit.model.lead]
        facts.update(model=fit.name, lead=model.lead, parameters=asdict(model), device=model.device_used)
        for name, amount in {"fits": 1, "train_s": fit.train_s, "predict_s": fit.predict_s}.items():
            facts[name] = round(facts[name] + amount, 3)
        latest = fit.cases[fit.cases.last_record_year == self.last_year - 1]
        if model.inputs and len(latest):
            latest = latest.sample(min(len(latest), _INSPECTED_CASES), random_state=SEED)
            self.tables[fit.name, model.lead] = {"importance": importance(model, latest), **model.insights(latest)}
