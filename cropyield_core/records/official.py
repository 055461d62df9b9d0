"""The ministry's figures for states and India: records of their own, which are never mixed with districts'."""

from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Self

import pandas as pd

from cropyield_core.crops import ANNUAL
from cropyield_core.names import name_key
from cropyield_core.publication import Publication, current_publication, current_publications
from cropyield_core.workspace import Workspace

CATALOGUE, IMPORTS = "records/official", "records/imported_official"
INDIA = "India"
ADVANCE, FINAL = STATUSES = ("advance", "final")
OFFICIAL_KEY = ["state", "crop", "season", "year"]
_TYPES = dict.fromkeys(["state", "crop", "season"], "str") | {"year": "int64"}
_TYPES |= dict.fromkeys(["area_ha", "production_t", "yield_t_ha"], "float64") | {"status": "str", "source": "str"}
OFFICIAL_COLUMNS = list(_TYPES)
NO_FIGURES = pd.DataFrame(columns=OFFICIAL_COLUMNS).astype(_TYPES)


def newest_figures(tables: list[pd.DataFrame]) -> pd.DataFrame:
    """A final estimate stands over an advance one, and otherwise a later table over an earlier one.

    A place's seasons and their total come from one table, since the ministry relabels seasons as it revises.
    """
    rows = pd.concat([NO_FIGURES, *(table.assign(order=at) for at, table in enumerate(tables))], ignore_index=True)
    if rows.empty:
        return NO_FIGURES
    place = [rows.state, rows.crop, rows.year]
    has_total = (rows.season == ANNUAL).groupby([*place, rows.order]).transform("any")
    rank = (2 * has_total + (rows.status == FINAL)) * len(tables) + rows.order
    # Until a year has its total, its seasons arrive one by one.
    apart = rows.season.mask(has_total.groupby(place).transform("any"), "")
    kept = rows[rank == rank.groupby([*place, apart]).transform("max")]
    return kept[OFFICIAL_COLUMNS].sort_values(OFFICIAL_KEY, ignore_index=True)


def is_india(name: str) -> bool:
    return name_key(name) in ("india", "allindia")


def catalogue_figures(workspace: Workspace) -> pd.DataFrame:
    """Builds read these alone. Imports move the forecasts as they are read, so removing one leaves no trace."""
    stored = current_publication(workspace, CATALOGUE)
    return stored.table("figures") if stored else NO_FIGURES


def official_imports(workspace: Workspace) -> tuple[Publication, ...]:
    return current_publications(workspace, IMPORTS)


@dataclass(frozen=True)
class OfficialFigures:
    """The catalogue's, with the imported ones laid over them."""

    stored: tuple[Publication, ...] = ()

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        return cls(tuple(filter(None, [current_publication(workspace, CATALOGUE), *official_imports(workspace)])))

    @cached_property
    def table(self) -> pd.DataFrame:
        return _combined(self.stored)


@lru_cache(maxsize=2)
def _combined(stored: tuple[Publication, ...]) -> pd.DataFrame:
    if len(stored) == 1:
        return stored[0].table("figures")
    return newest_figures([each.table("figures") for each in stored])
