"""The workspace's cleaned yield records: the catalogue's, with any imports laid over them."""

import hashlib
from functools import lru_cache

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.gate import Permit, changing
from cropyield_core.places.districts import with_place_names
from cropyield_core.publication import Publication, current_publication, publish
from cropyield_core.records import official
from cropyield_core.records.checks import KEY, REASONS
from cropyield_core.records.cleaning import clean_yields
from cropyield_core.records.imported_yields import CATALOGUE, LOCK, WITH_IMPORTS, republish, yield_imports
from cropyield_core.records.repairs import REPAIR_REASONS
from cropyield_core.workspace import Workspace

EXPORT_COLUMNS = ["state", "district", "crop", "season", "year", "area_ha", "production_t", "lgd_code"]
SET_ASIDE, REPAIRED = "set aside", "repaired"


def store_yields(
    permit: Permit, cells: pd.DataFrame, sources: list[dict[str, str]], figures: pd.DataFrame = official.NO_FIGURES
) -> Publication:
    cleaned = clean_yields(cells, figures)
    if cleaned.records.empty:
        raise CropyieldError("No row passed the checks, so the workspace's records were left as they were.")
    with changing(permit.workspace, "store the records", area=LOCK):
        publish(permit, CATALOGUE, vars(cleaned), {"sources": sources})
        republish(permit, yield_imports(permit.workspace))
    return required_yields(permit.workspace)


def catalogue_yields(workspace: Workspace) -> Publication | None:
    return current_publication(workspace, CATALOGUE)


def stored_yields(workspace: Workspace) -> Publication | None:
    return current_publication(workspace, WITH_IMPORTS) or catalogue_yields(workspace)


def required_yields(workspace: Workspace) -> Publication:
    stored = stored_yields(workspace)
    if stored is None:
        raise CropyieldError("This workspace has no yield records yet. `cropyield data fetch` downloads them.")
    return stored


@lru_cache(maxsize=4)
def records_fingerprint(stored: Publication) -> str:
    """A hash of the values alone. A file's own changes with the library that wrote it."""
    rows = stored.table("records", [*KEY, "area_ha", "production_t"]).astype({"district_id": int, "year": int})
    return hashlib.sha256(pd.util.hash_pandas_object(rows.round(3), index=False).sort_values().to_numpy()).hexdigest()


def export_records(stored: Publication) -> pd.DataFrame:
    rows = with_place_names(stored.table("records"))[EXPORT_COLUMNS]
    return rows.sort_values(EXPORT_COLUMNS[:5], ignore_index=True)


def set_aside_rows(workspace: Workspace) -> pd.DataFrame:
    """The catalogue's rows that failed a check, then the imports', and then the official figures'."""
    figures = official.OfficialFigures.of(workspace).stored
    stored = stored_yields(workspace) if figures else required_yields(workspace)
    catalogue, parts = catalogue_yields(workspace), []
    if catalogue:
        rows = catalogue.table("set_aside")
        parts.append(rows.assign(reason=rows.check.map(REASONS)))
    if stored and stored != catalogue:
        parts.append(stored.table("import_set_aside"))
    return pd.concat([*parts, *(each.table("set_aside") for each in figures)], ignore_index=True)


def repaired_rows(workspace: Workspace) -> pd.DataFrame:
    catalogue = catalogue_yields(workspace)
    has_any = catalogue and catalogue.has("repaired")
    rows = catalogue.table("repaired") if catalogue and has_any else pd.DataFrame(columns=["check", "factor"])
    return rows.assign(reason=rows.check.map(REPAIR_REASONS))


def cleaning_report(workspace: Workspace) -> pd.DataFrame:
    """Every row that was set aside or repaired, with that as its `action`."""
    aside, repairs = set_aside_rows(workspace), repaired_rows(workspace)
    rows = pd.concat([aside.assign(action=SET_ASIDE), repairs.assign(action=REPAIRED)], ignore_index=True)
    return rows.astype(aside.dtypes.to_dict() | {"factor": float})


def cleaning_summary(report: pd.DataFrame) -> pd.DataFrame:
    reasons = dict(report[["check", "reason"]].drop_duplicates("check").to_numpy())
    counts = report.check.value_counts()
    return pd.DataFrame(
        [
            (check, counts.get(check, 0), reason, REPAIRED if check in REPAIR_REASONS else SET_ASIDE)
            for check, reason in (REASONS | REPAIR_REASONS | reasons).items()
        ],
        columns=["check", "rows", "reason", "action"],
    )
