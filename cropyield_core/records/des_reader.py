"""Reads the Directorate of Economics and Statistics' tables of district area and production."""

import json
from pathlib import Path
from zipfile import BadZipFile

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.names import name_key
from cropyield_core.records import archives

COLUMNS = {
    "state": "state",
    "district": "district",
    "crop": "crop",
    "season": "season",
    "cropyear": "year",
    "area": "area",
    "production": "production",
}
# The source gave Chhattisgarh's Bijapur the new name of Karnataka's.
_MISNAMED = {("Chhattisgarh", "Vijayapura"): "Bijapur"}


def read_des_districts(path: Path) -> pd.DataFrame:
    """The same cells from an archive with a JSON file for each district. `line` counts that file's records."""
    rows = []
    for _, content in archives.members(path):
        file = json.loads(content)
        state, district = file["metadata"]["state"], file["metadata"]["district"]
        district = _MISNAMED.get((state, district), district)
        rows += [
            (state, district, each["crop"], each["season"], each["year"][:4], each["area_ha"], each["production"], line)
            for line, each in enumerate(file["records"], 1)
        ]
    return (
        pd.DataFrame(rows, columns=[*COLUMNS.values(), "line"])
        .astype(dict.fromkeys(COLUMNS.values(), "str"))
        .fillna("")
    )


def read_des_table(path: Path) -> pd.DataFrame:
    """The cells as text, without padding, each row with its line in the file.

    It reads the catalogue's pinned file, so another layout is refused.
    The file's own yield column is ignored: it shows 0 where production is missing.
    """
    try:
        cells = pd.read_csv(path, header=None, dtype=str, keep_default_na=False, skip_blank_lines=False)
    except (ValueError, BadZipFile) as error:
        raise CropyieldError(f"{path.name} is not a comma-separated UTF-8 table: {error}") from error
    header = [name_key(name) for name in cells.iloc[0]]
    missing = [name for name in COLUMNS if header.count(name) != 1]
    if missing:
        raise CropyieldError(
            f"{path.name} needs one column each for {', '.join(COLUMNS[name] for name in missing)}. "
            f"Its first line has: {', '.join(cells.iloc[0])}"
        )
    if len(cells) == 1:
        raise CropyieldError(f"{path.name} has a header and no rows.")
    rows = pd.DataFrame(
        {column: cells[header.index(name)].iloc[1:].fillna("").str.strip() for name, column in COLUMNS.items()}
    )
    rows = rows[(rows != "").any(axis="columns")]
    return rows.assign(line=rows.index + 1).reset_index(drop=True)
