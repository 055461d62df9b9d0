"""Imported yields. One publication holds them and the records that they make, so a change is a single step."""

from collections.abc import Mapping
from typing import Any

import pandas as pd

from cropyield_core.gate import Permit
from cropyield_core.publication import current_publication, publish, withdraw
from cropyield_core.records.cleaning import RECORD_COLUMNS
from cropyield_core.records.overlay import IMPORTED, laid_over_in_turn
from cropyield_core.workspace import Workspace

CATALOGUE, WITH_IMPORTS = "records/yields", "records/imported_yields"
LOCK = "yield_records"
"""Apart from the build's, so that a file can be imported while one runs."""
NO_RECORDS = pd.DataFrame(columns=RECORD_COLUMNS).astype(
    dict(zip(RECORD_COLUMNS, ["int64", "str", "str", "int64", "float64", "float64", "str"], strict=True))
)


def yield_imports(workspace: Workspace) -> list[dict[str, Any]]:
    """Each one's facts, the oldest first."""
    stored = current_publication(workspace, WITH_IMPORTS)
    return stored.manifest["imports"] if stored else []


def add_yield_import(permit: Permit, facts: dict[str, Any], rows: pd.DataFrame, set_aside: pd.DataFrame) -> None:
    source = IMPORTED + facts["id"]
    new = {"imported": rows.assign(source=source), "import_set_aside": set_aside.assign(source=source)}
    republish(permit, [*yield_imports(permit.workspace), facts], new)


def republish(permit: Permit, imports: list[dict[str, Any]], new: Mapping[str, pd.DataFrame] | None = None) -> None:
    """Lays `imports` over the catalogue's records, in order. Those left out are removed."""
    if not imports:
        withdraw(permit, WITH_IMPORTS)
        return
    catalogue, before = (current_publication(permit.workspace, name) for name in (CATALOGUE, WITH_IMPORTS))
    sources = {IMPORTED + facts["id"]: facts for facts in imports}
    tables = {}
    for name in ("imported", "import_set_aside"):
        rows = pd.concat([*([before.table(name)] if before else []), *([new[name]] if new else [])], ignore_index=True)
        tables[name] = rows[rows.source.isin(sources)]
    base = (new and before) or catalogue
    records = laid_over_in_turn(base.table("records") if base else NO_RECORDS, (new or tables)["imported"])
    credits = [{"path": source, "publisher": facts["publisher"]} for source, facts in sources.items()]
    facts = {"imports": imports, "sources": [*(catalogue.manifest["sources"] if catalogue else []), *credits]}
    publish(permit, WITH_IMPORTS, {"records": records, **tables}, facts)
