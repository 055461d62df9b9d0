"""Reads the catalogue's newest district weather: IMD's months as a third party averaged them, and its bulletins."""

import io
import json
import re
from pathlib import Path

import pandas as pd

from cropyield_core.places.districts import country_index, find_district
from cropyield_core.records import archives

_FIGURES = {"actual": "rain_mm", "normal": "normal_rain_mm", "tmax_actual": "tmax_c", "tmin_actual": "tmin_c"}
_SUBDIVISION = re.compile(
    r"(?i)^(?:gangetic|coastal|madhya(?= maha)|(?:north|south)ern interior|(?:east|west)(?! ben)) "
)


def read_district_months(path: Path) -> pd.DataFrame:
    """It names no state, so a name that two districts share is left out."""
    files = [json.loads(content) for _, content in archives.members(path)]
    rows = pd.DataFrame(
        {"district_id": country_index().find(name), "year": file["year"], "month": file["month"], **figures}
        for file in files
        for name, figures in file["districts"].items()
    )
    months = rows.groupby(["district_id", "year", "month"])[list(_FIGURES)].first().rename(columns=_FIGURES)
    return months.reset_index().astype({"district_id": "int64"})


def read_bulletins(path: Path) -> pd.DataFrame:
    """Each day's rain since 1 June, beside its normal. A bulletin's "state" can be a meteorological subdivision."""
    days = pd.concat(
        pd.read_csv(io.BytesIO(content)).assign(date=pd.to_datetime(Path(name).stem, format="%d-%m-%Y"))
        for name, content in archives.members(path)
    ).query("record_type == 'DISTRICT' and season_normal > 0 and season_actual >= 0")
    places = days[["state", "district"]].drop_duplicates()
    places["district_id"] = [
        find_district(_SUBDIVISION.sub("", state), name) or country_index().find(name.removesuffix(" DISTRICT"))
        for state, name in places.to_numpy()
    ]
    rows = days.merge(places.dropna()).rename(columns={"season_actual": "rain_mm", "season_normal": "normal_rain_mm"})
    rows = rows[["district_id", "date", "rain_mm", "normal_rain_mm"]].astype({"district_id": "int64"})
    return rows.drop_duplicates(["district_id", "date"], keep=False)
