"""Which series are still being reported, and so may be forecast."""

import numpy as np
import pandas as pd

from cropyield_core.yields.history import History, last_full_of

_STATE_SILENCE_YEARS = 3


def last_full_year(history: History) -> int:
    return last_full_of(pd.Series(history.years[np.isfinite(history.area_ha).nonzero()[1]]))


def live_series(history: History) -> pd.Series:
    """A series may miss its source's latest year, unless its fields have since been counted elsewhere:
    under a new season label, or in a district carved out of its own.

    A later file may hold only some crops and seasons, so its silence ends nothing. Nor does a whole
    state's, on a crop, for a few years.
    """
    series = history.series
    same_source = series.last_record_year.groupby(history.group_numbers("district_id", "crop", "source"))
    state_ends = series.last_record_year.groupby(history.group_numbers("state", "crop")).transform("max")
    is_silent = state_ends.between(series.source_ends - _STATE_SILENCE_YEARS, series.source_ends)
    ends = series.source_ends.mask(is_silent, state_ends)
    reported_to = same_source.transform("max").clip(lower=ends).to_numpy()
    recent = series.last_record_year >= reported_to - 1

    recorded = np.isfinite(history.area_ha)
    began = recorded & ~np.pad(recorded[:, :-1], ((0, 0), (1, 0)))
    relabelled = pd.DataFrame(began).groupby(history.group_numbers("district_id", "crop")).transform("any").to_numpy()
    since = history.years > series.last_record_year.to_numpy()[:, None]
    moved = (relabelled | history.border_changes()) & (history.years <= reported_to[:, None])
    return recent & ~(since & moved).any(axis=1)
