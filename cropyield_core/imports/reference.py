"""What the shipped forecasts expect of a file's rows. It settles seasons and units that the file leaves unsaid."""

from functools import cache

import pandas as pd

from cropyield_core.crops import WHOLE_YEAR
from cropyield_core.places.districts import district_table
from cropyield_core.yields.results import SHIPPED

_MAIN_SEASON_SHARE = 0.95


@cache
def _forecasts() -> pd.DataFrame:
    columns = ["district_id", "crop", "season", "area_ha", "yield_t_ha"]
    rows = SHIPPED.table("forecasts", columns, year=SHIPPED.manifest["records_end"] + 2)
    return rows.assign(state=rows.district_id.map(district_table().state), production_t=rows.area_ha * rows.yield_t_ha)


def usual_season(rows: pd.DataFrame) -> pd.Series:
    """For a crop's yearly total: the one season in which its district grows it, if there is one."""
    seasons = pd.Series(None, rows.index, "str")
    for place in (["district_id", "crop"], ["state", "crop"]):
        areas = _forecasts().groupby([*place, "season"], as_index=False).area_ha.sum().sort_values("area_ha")
        is_main = areas.area_ha >= _MAIN_SEASON_SHARE * areas.groupby(place).area_ha.transform("sum")
        usual = areas.assign(usual=areas.season.where(is_main, WHOLE_YEAR)).groupby(place).usual.last()
        seasons = seasons.fillna(rows[place].join(usual, on=place).usual)
    return seasons.fillna(WHOLE_YEAR)


def expected_yield_t_ha(rows: pd.DataFrame) -> pd.Series:
    expected = pd.Series(float("nan"), rows.index)
    for place in (["district_id", "crop"], ["state", "crop"], ["crop"]):
        sums = _forecasts().groupby(place)[["production_t", "area_ha"]].sum()
        expected = expected.fillna(rows[place].join((sums.production_t / sums.area_ha).rename("t_ha"), on=place).t_ha)
    return expected


def expected_area_ha(rows: pd.DataFrame) -> pd.Series:
    series = ["district_id", "crop", "season"]
    return rows[series].join(_forecasts().set_index(series).area_ha, on=series).area_ha
