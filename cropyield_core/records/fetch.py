"""Download, read, clean and store the catalogue's yield records and official figures."""

from collections.abc import Callable
from pathlib import Path

import pandas as pd

from cropyield_core.gate import Permit
from cropyield_core.places.districts import state_index
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication, current_publication, made_if_missing, publish
from cropyield_core.records import official
from cropyield_core.records.catalogue import Source, sources_in
from cropyield_core.records.cleaning import each_distinct
from cropyield_core.records.des_reader import read_des_districts, read_des_table
from cropyield_core.records.download import IncompleteDownload, download
from cropyield_core.records.imported_yields import CATALOGUE
from cropyield_core.records.official_reader import checked, read_horticulture, read_upag
from cropyield_core.records.store import store_yields, stored_yields
from cropyield_core.workspace import Workspace

_PROVES_REPAIRS = "official/states_2020_2024.csv"


def fetch_records(permit: Permit, progress: Progress) -> dict[str, str]:
    """Stores whatever can be had, and returns the failures. Raises them if they leave no district's record."""
    workspace, wanted = permit.workspace, [*sources_in("yields"), *sources_in("official")]
    failures = download(permit, wanted, stage(progress, 0, 0.5))
    progress(0.5, "Cleaning the yield records")
    figures = [source for source in wanted if source.group == "official" and source.path not in failures]
    if figures and loses_nothing(workspace, official.CATALOGUE, failures):
        _store_official(permit, figures)
    if _PROVES_REPAIRS in failures:
        cause = "The districts' newer years are not used without the official figures that their slips are found by."
        failures |= {source.path: cause for source in wanted if source.group == "yields" and source.folders}
    yields = [source for source in wanted if source.group == "yields" and source.path not in failures]
    if not yields:
        raise IncompleteDownload(failures)
    if loses_nothing(workspace, CATALOGUE, failures):
        table = official.catalogue_figures(workspace)
        store_yields(permit, district_cells(workspace.downloads, yields), _credits(yields), table)
    return failures


def fetched_yields(workspace: Workspace, progress: Progress) -> Publication:
    return stored_yields(workspace) or made_if_missing(workspace, CATALOGUE, fetch_records, progress)


def loses_nothing(workspace: Workspace, name: str, failures: dict[str, str]) -> bool:
    """Records that were made from a file stay, when that file can no longer be had."""
    stored = current_publication(workspace, name) if failures else None
    sources = stored.manifest["sources"] if stored else []
    return failures.keys().isdisjoint(source if isinstance(source, str) else source["path"] for source in sources)


def district_cells(folder: Path, sources: list[Source]) -> pd.DataFrame:
    """The files agree where they overlap, so a later one adds only the years that a state does not have yet."""
    tables: list[pd.DataFrame] = []
    last_years = pd.Series(dtype=float)
    for source in sources:
        cells = (read_des_districts if source.folders else read_des_table)(folder / source.path)
        state, year = each_distinct(cells[["state"]], state_index().find), pd.to_numeric(cells.year, errors="coerce")
        tables.append(cells[~(year <= state.map(last_years))].assign(source=source.path))
        last_years = year.groupby(state).max().combine_first(last_years)
    return pd.concat(tables, ignore_index=True)


def official_figures(folder: Path, sources: list[Source]) -> tuple[pd.DataFrame, pd.DataFrame]:
    """The figures, and the rows set aside."""
    parts = []
    for source in sources:
        read: Callable[[Path], pd.DataFrame] = read_horticulture if source.folders else read_upag
        parts.append(checked(read(folder / source.path), source.path, official.NO_FIGURES))
    return official.newest_figures([kept for kept, _ in parts]), pd.concat(aside for _, aside in parts)


def _store_official(permit: Permit, sources: list[Source]) -> None:
    figures, set_aside = official_figures(permit.workspace.downloads, sources)
    publish(permit, official.CATALOGUE, {"figures": figures, "set_aside": set_aside}, {"sources": _credits(sources)})


def _credits(sources: list[Source]) -> list[dict[str, str]]:
    return [{"path": source.path, "publisher": source.publisher, "sha256": source.sha256} for source in sources]
