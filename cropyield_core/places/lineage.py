"""Which district was carved out of which."""

from collections.abc import Collection
from functools import cache

import pandas as pd

from cropyield_core.places.districts import district_table


@cache
def _parents() -> dict[int, list[int]]:
    return district_table().parents.to_dict()


@cache
def parent_links() -> pd.DataFrame:
    links = [(child, parent) for child, parents in _parents().items() for parent in parents]
    return pd.DataFrame(links, columns=["district_id", "parent_id"])


def reporting_ancestors(district_id: int, reporting: Collection[int]) -> list[int]:
    """The nearest ancestors that keep records, main parent first."""
    found: list[int] = []
    for parent in _parents()[district_id]:
        found += [parent] if parent in reporting else reporting_ancestors(parent, reporting)
    return list(dict.fromkeys(found))


def stand_ins(reporting: Collection[int]) -> pd.DataFrame:
    """For each district that keeps no records, the districts whose records cover its land."""
    reporting = set(reporting)
    links = [
        (district_id, ancestor)
        for district_id in _parents().keys() - reporting
        for ancestor in reporting_ancestors(district_id, reporting)
    ]
    return pd.DataFrame(links, columns=["district_id", "parent_id"], dtype="int64")
