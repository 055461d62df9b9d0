"""Which series are still being reported, and so may be forecast."""

import numpy as np
import pandas as pd

from cropyield_core.yields.history import History


def last_full_year(history: History) -> int:
    """The last year with at least half as many records as the fullest: one early state does not count."""
    counts = np.isfinite(history.area_ha).sum(axis=0)
    return int(history.years[counts >= counts.max() / 2].max())


def live_series(history: History) -> pd.Series:
    """A series may miss the latest year, unless its fields have since been counted elsewhere:
    under a new season label, or in a district carved out of its own."""
    series = history.series
    crop_in_district = history.group_numbers("district_id", "crop")
    crop_last_year = series.last_record_year.groupby(crop_in_district).transform("max")
    recent = series.last_record_year >= crop_last_year.clip(lower=last_full_year(history)) - 1

    recorded = np.isfinite(history.area_ha)
    began = recorded & ~np.pad(recorded[:, :-1], ((0, 0), (1, 0)))
    relabelled = pd.DataFrame(began).groupby(crop_in_district).transform("any").to_numpy()
    since = history.years > series.last_record_year.to_numpy()[:, None]
    return recent & ~(since & (relabelled | history.border_changes())).any(axis=1)
