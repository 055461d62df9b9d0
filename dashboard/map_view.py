"""What the yield map shows for one setting of its pickers."""

from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from cropyield_core.crops import ANNUAL, SEASON_NAMES, crop_name, crop_year_label
from cropyield_core.places.districts import district_table
from cropyield_core.units import YieldUnit
from cropyield_core.yields.gaps import reasons_for_gaps
from cropyield_core.yields.observed import Observed
from cropyield_core.yields.outlook import Outlook
from cropyield_core.yields.totals import YIELDS
from dashboard.district_map import Layer
from dashboard.loading import crop_forecasts, crop_history


@dataclass(frozen=True)
class Choice:
    crop: str
    season: str
    year: int
    state: str | None
    is_forecast: bool
    unit: YieldUnit

    @property
    def title(self) -> str:
        season = "" if self.season == ANNUAL else f", {SEASON_NAMES[self.season].lower()}"
        kind = "forecast" if self.is_forecast else "observed"
        return f"{crop_name(self.crop)}{season}: {kind} yield, {crop_year_label(self.year)}"


@dataclass(frozen=True)
class MapView:
    choice: Choice
    figures: pd.DataFrame
    """By district id, for the whole country."""
    gaps: pd.Series
    """The reason for each district that has no figure."""

    @cached_property
    def in_view(self) -> pd.DataFrame:
        state = self.choice.state
        return self.figures[self.figures.state == state] if state else self.figures

    @cached_property
    def gaps_in_view(self) -> pd.Series:
        state = self.choice.state
        return self.gaps[district_table().state == state] if state else self.gaps


def forecast_view(choice: Choice, outlook: Outlook) -> MapView:
    forecasts = crop_forecasts(outlook, choice.crop)
    rows = forecasts[forecasts.year == choice.year]
    series = outlook.series[outlook.series.crop == choice.crop]
    return _view(
        choice,
        rows,
        reasons_for_gaps(rows, series, outlook.reporting(choice.crop), choice.season, choice.year),
    )


def observed_view(choice: Choice, observed: Observed) -> MapView:
    history = crop_history(observed, choice.crop)
    rows = observed.in_year(history, choice.year)
    series = history.groupby(["district_id", "season"], as_index=False).agg(last_record_year=("year", "max"))
    return _view(choice, rows, reasons_for_gaps(rows, series, observed.reporting(history, choice.year), choice.season))


def yield_layer(view: MapView) -> Layer:
    rows, unit = view.in_view, view.choice.unit
    tips = pd.Series(f"{{}} {unit.label}", index=rows.index, dtype="str")
    if view.choice.is_forecast:
        tips += "\n80% range: {} to {}\nRecords end in " + rows.last_record_year.map(crop_year_label).astype("str")
    tips += ("\nYield of its parent, " + rows.yield_from).fillna("")
    tips = pd.concat([tips, view.gaps_in_view])
    return Layer(
        title=f"Yield, {unit.label}",
        values=(rows.yield_t_ha * unit.per_t_ha).reindex(tips.index),
        tips=tips,
        numbers=rows.filter(YIELDS).map(unit.number),
    )


def _view(choice: Choice, rows: pd.DataFrame, gaps: pd.Series) -> MapView:
    return MapView(choice, rows[rows.season == choice.season].set_index("district_id"), gaps)
