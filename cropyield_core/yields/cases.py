"""A case asks for one series' yield in one `year`, given the features of its last record."""

from collections.abc import Iterable

import numpy as np
import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.yields.history import last_full_of

MAX_HORIZON = 12
MIN_TRAINING_CASES = 30
SOWING, HARVEST = LEADS = ("sowing", "harvest")
"""At sowing nothing is known of the season. At harvest its weather is."""
POOR_SHORTFALL = 0.15


def is_poor(cases: pd.DataFrame) -> pd.Series:
    return cases.observed_t_ha <= (1 - POOR_SHORTFALL) * cases.observed_normal_t_ha


def latest_year(cases: pd.DataFrame) -> int:
    """What "lately" is counted back from. One state's newer file must not move it for the whole country."""
    return min(int(cases.year.max()), last_full_of(cases.year) + 1)


def training_cases(described: pd.DataFrame, limit: int, seed: int) -> pd.DataFrame:
    """Pairs of an earlier and a later record of a series, all horizons pooled, with what came to pass.

    Beyond `limit` pairs it draws a sample that favours larger areas, later years and short horizons.
    """
    series, years = described.series.to_numpy(), described.last_record_year.to_numpy()
    starts = [
        np.flatnonzero((series[:-step] == series[step:]) & (years[step:] - years[:-step] <= MAX_HORIZON))
        for step in range(1, MAX_HORIZON + 1)
    ]
    earlier = np.concatenate(starts)
    later = np.concatenate([start + step for step, start in enumerate(starts, 1)])
    if len(earlier) < MIN_TRAINING_CASES:
        raise CropyieldError(
            f"The records up to {years.max()} are too few to learn from: they hold {len(earlier)} pairs of "
            f"years for the same district, crop and season, and {MIN_TRAINING_CASES} are needed."
        )
    if len(earlier) > limit:
        area_ha = described.recent_area_ha.to_numpy()[earlier]
        favour = np.sqrt(np.minimum(area_ha, 5000)) * 2.0 ** ((years[later] - years.max()) / 10)
        favour /= years[later] - years[earlier]
        drawn = np.sort(np.argpartition(np.random.default_rng(seed).exponential(1 / favour), limit)[:limit])
        earlier, later = earlier[drawn], later[drawn]
    cases = described.take(earlier).reset_index(drop=True)
    borders = described.borders.to_numpy()
    return cases.assign(
        year=years[later],
        horizon=years[later] - years[earlier],
        observed_t_ha=described.last_yield_t_ha.to_numpy()[later],
        observed_normal_t_ha=described.last_normal_t_ha.to_numpy()[later],
        observed_area_ha=described.last_area_ha.to_numpy()[later],
        same_borders=borders[earlier] == borders[later],
    )


def forecast_cases(described: pd.DataFrame, years: Iterable[int]) -> pd.DataFrame:
    """Every series, for each of `years` that lies after its own last record and within reach of it."""
    latest = described.drop_duplicates("series", keep="last")
    cases = latest.merge(pd.DataFrame({"year": list(years)}), how="cross")
    cases["horizon"] = cases.year - cases.last_record_year
    return cases[cases.horizon.between(1, MAX_HORIZON)].reset_index(drop=True)
