"""What a map can be coloured by."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import pandas as pd

from cropyield_core.crops import crop_year_label
from cropyield_core.planning.scale import RISK, Scale
from cropyield_core.planning.season_weather import observed_seasons
from cropyield_core.planning.view import MapView
from cropyield_core.wording import amount, month_label
from cropyield_core.yields.cases import POOR_SHORTFALL
from cropyield_core.yields.normals import DEFINITION as NORMAL
from cropyield_core.yields.totals import YIELDS

_NO_NORMAL = "Too few records to have a normal"


@dataclass(frozen=True)
class Layer:
    """Each series is by district id. Districts that are not in `values` are not drawn."""

    title: str
    values: pd.Series
    """NaN is drawn grey."""
    tips: pd.Series
    """Hover text, with `{}` where the district's `numbers` go. Shared wording is sent once."""
    numbers: pd.DataFrame
    """Already formatted."""
    scale: Scale
    note: str = ""

    def colours(self) -> pd.Series:
        return pd.Series(self.scale.colours_of(self.values.to_numpy()), self.values.index)

    def texts(self) -> pd.Series:
        numbers = self.numbers.reindex(self.tips.index).to_numpy()
        return pd.Series([tip.format(*row) for tip, row in zip(self.tips, numbers, strict=True)], self.tips.index)


def _layer(
    view: MapView,
    title: str,
    values: pd.Series,
    tip: str | pd.Series,
    numbers: pd.DataFrame,
    scale: Scale | None = None,
    note: str = "",
    missing: str | pd.Series = _NO_NORMAL,
) -> Layer:
    rows = view.in_view
    values = values.reindex(rows.index).astype(float)
    tips = pd.Series(tip, index=rows.index, dtype="str") + ("\nFigure of its parent, " + rows.yield_from).fillna("")
    tips = pd.concat([tips.where(values.notna(), missing), view.gaps_in_view])
    scale = scale or Scale.spanning(values.dropna().to_numpy())
    return Layer(title, values.reindex(tips.index), tips, numbers.reindex(values.dropna().index), scale, note)


def _shown(values: pd.Series, style: Callable[[float], str]) -> pd.DataFrame:
    return values.dropna().map(style).to_frame()


def _in_parent(view: MapView) -> pd.Series:
    return ("Counted in its parent, " + view.in_view.yield_from).fillna(_NO_NORMAL)


def _yield(view: MapView) -> Layer:
    rows, unit = view.in_view, view.choice.unit
    tip: str | pd.Series = f"{{}} {unit.label}"
    if view.is_forecast:
        tip += "\n80% range: {} to {}\nRecords end in " + rows.last_record_year.map(crop_year_label).astype("str")
    return _layer(
        view, f"Yield, {unit.label}", rows.yield_t_ha * unit.per_t_ha, tip, rows.filter(YIELDS).map(unit.number)
    )


def _change(view: MapView) -> Layer:
    values = view.in_view.change_pct
    scale = Scale.diverging([-20, -10, -3, 3, 10, 20])
    return _layer(
        view, "Against normal, %", values, "{}% against normal", _shown(values, "{:+.0f}".format), scale, NORMAL
    )


def _production(view: MapView) -> Layer:
    rows = view.in_view
    numbers = rows[["production_t", "production_low_t", "production_high_t"]].dropna().map(amount)
    tip = "{} tonnes\n80% range: {} to {}"
    return _layer(view, "Production, tonnes", rows.production_t, tip, numbers, missing=_in_parent(view))


def _poor_chance(view: MapView) -> Layer:
    values = 100 * view.in_view.poor_chance
    note = f"A poor season is {POOR_SHORTFALL:.0%} or more below normal. {NORMAL}"
    numbers, scale = _shown(values.clip(1, 99), "{:.0f}".format), Scale([5, 10, 20, 30, 40, 50], RISK)
    return _layer(view, "Chance, %", values, "{}% chance of a poor season", numbers, scale, note)


def _shortfall(view: MapView) -> Layer:
    values = view.in_view.shortfall_t
    scale = Scale.spanning(values.dropna().to_numpy(), RISK)
    note = f"Forecast area times the amount by which yield is expected to fall below normal. {NORMAL}"
    return _layer(view, "Shortfall, tonnes", values, "{} tonnes", _shown(values, amount), scale, note, _in_parent(view))


def _weather_effect(view: MapView) -> Layer:
    rows = view.in_view
    values = rows.weather_pct.where((rows.weather_known > 0) | bool(view.choice.what_if))
    numbers, scale = _shown(values, "{:+.0f}".format), Scale.diverging([-10, -5, -1, 1, 5, 10])
    note, missing = "Against the forecast that knows nothing of the season.", "None of the season's weather is known"
    return _layer(view, "Change in yield, %", values, "{}% from the weather", numbers, scale, note, missing)


def _past_error(view: MapView) -> Layer:
    past = view.outlook.past(view.choice.crop)
    values = view.keepers.map(past[past.season == view.choice.season].set_index("district_id").error_pct)
    years = view.outlook.leading.manifest["test_years"]
    span = f", for {crop_year_label(years[0])} to {crop_year_label(years[-1])}" if years else ""
    note = f"The average miss of forecasts made a year ahead{span}. Those further ahead miss by more."
    numbers, scale = _shown(values, "{:.0f}".format), Scale([5, 10, 15, 20, 30, 50], RISK)
    return _layer(
        view, "Average miss, %", values, "Missed by {}%", numbers, scale, note, "Fewer than three years tested"
    )


def _weather(kind: str, view: MapView) -> Layer:
    seasons = view.main_seasons[view.in_view.index]
    every = {season: observed_seasons(view.workspace, kind, season) for season in {*seasons, "kharif"}}
    every_year = pd.concat(every, names=["season"]).reset_index("season")
    rows = (
        seasons.reset_index(name="season")
        .merge(every_year[every_year.year == view.choice.year])
        .set_index("district_id")
    )
    if not rows.empty:
        note = f"Observed up to {month_label(rows.last_month.mode().max())}, from {' and '.join(rows.source.unique())}."
    elif not every_year.empty:
        note = (
            f"None of this season's {kind} is here. The last observed is of {month_label(every_year.last_month.max())}."
        )
    else:
        note = "This workspace holds no weather records."
    if kind == "rain":
        title, unit, style, scale = (
            "Rain against normal, %",
            "%",
            "{:+.0f}",
            Scale.diverging([-60, -40, -20, 20, 40, 60]),
        )
    else:
        scale = Scale.diverging([-1.5, -1, -0.5, 0.5, 1, 1.5], reverse=True)
        title, unit, style = "Days against normal, °C", " °C", "{:+.1f}"
    tip = (
        f"{{}}{unit} against normal\n"
        + rows.season.str.capitalize()
        + ", up to "
        + rows.last_month.map(month_label).astype("str")
    )
    return _layer(view, title, rows.value, tip, _shown(rows.value, style.format), scale, note, "Not observed")


LAYERS: dict[str, tuple[str, Callable[[MapView], Layer]]] = {
    "yield": ("forecast yield", _yield),
    "change": ("change against normal", _change),
    "production": ("production", _production),
    "poor_chance": ("chance of a poor season", _poor_chance),
    "shortfall": ("expected shortfall", _shortfall),
    "weather_effect": ("effect of the weather", _weather_effect),
    "past_error": ("past forecast error", _past_error),
    "rain": ("season's rain", partial(_weather, "rain")),
    "heat": ("season's heat", partial(_weather, "heat")),
}
"""Each with its name in words."""


def layer_of(view: MapView, name: str) -> Layer:
    return LAYERS[name][1](view)
