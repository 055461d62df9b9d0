"""Keeping districts' NASA POWER series up to date: one file a grid cell, so that a stopped update resumes."""

import datetime
from collections.abc import Iterable
from pathlib import Path

import pandas as pd
import pyarrow as pa

from cropyield_core.gate import Permit
from cropyield_core.places.geometry import district_points
from cropyield_core.progress import Progress
from cropyield_core.publication import current_publication, publish
from cropyield_core.records.dates import today
from cropyield_core.weather.departures import whole_months
from cropyield_core.weather.power_cell import Cell
from cropyield_core.weather.results import RECENT_MONTHS
from cropyield_core.workspace import Workspace, write_bytes

SOURCE = "NASA POWER, live"
FIRST_FETCH_YEARS = 15
REVISED_DAYS = 90
"""The latest months are provisional, so they are asked for again."""


def cells_of(district_ids: Iterable[int]) -> list[Cell]:
    points = district_points(pd.Index(list(district_ids)))
    return sorted({Cell.around(*point) for point in points.to_numpy().tolist()})


def cell_file(workspace: Workspace, cell: Cell) -> Path:
    return workspace.root / "records" / "power" / f"{cell.latitude:.1f}_{cell.longitude:.3f}.parquet"


def stored_days(workspace: Workspace, cell: Cell) -> pd.DataFrame | None:
    """It runs to the day of the last update, whose last rows are empty. A damaged file counts as none."""
    try:
        return pd.read_parquet(cell_file(workspace, cell), page_checksum_verification=True)
    except OSError, pa.ArrowInvalid:
        return None


def update(permit: Permit, district_ids: Iterable[int], progress: Progress) -> int:
    """Returns how many cells were asked for. One that was updated today is not."""
    import requests

    from cropyield_core.weather.power_client import request_days

    end = today()
    cells, asked = cells_of(district_ids), 0
    with requests.Session() as session:
        for done, cell in enumerate(cells):
            stored = stored_days(permit.workspace, cell)
            if stored is not None and stored.index[-1] >= end:
                continue
            progress(done / len(cells), f"Asking NASA POWER for grid cell {done + 1} of {len(cells)}")
            if stored is None:
                daily = request_days(session, cell, datetime.date(end.year - FIRST_FETCH_YEARS, 1, 1), end)
            else:
                start = stored.last_valid_index() - pd.Timedelta(days=REVISED_DAYS)
                daily = request_days(session, cell, start, end).combine_first(stored)
            daily = daily.reindex(pd.date_range(daily.index[0], end, unit="s", name="date"))
            path = cell_file(permit.workspace, cell)
            path.parent.mkdir(parents=True, exist_ok=True)
            write_bytes(path, daily.to_parquet(write_page_checksum=True))
            asked += 1
    return asked


def publish_months(permit: Permit, district_ids: Iterable[int]) -> None:
    """These districts' whole months, beside those published before. They sharpen the yield forecasts."""
    before, tables = current_publication(permit.workspace, RECENT_MONTHS), []
    for district_id, point in district_points(pd.Index(list(district_ids))).iterrows():
        daily = stored_days(permit.workspace, Cell.around(*point.tolist()))
        if daily is not None:
            tables.append(whole_months(daily.reset_index().assign(district_id=district_id)))
    rows = pd.concat([*tables, *([before.table("months")] if before else [])])
    publish(permit, RECENT_MONTHS, {"months": rows.drop_duplicates(["district_id", "year", "month"])}, {})
