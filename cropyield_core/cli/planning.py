"""`cropyield predict`, `totals`, `watch`, `profile` and `export`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from cropyield_core.cli.output import YIELD_COLUMNS, Format, FormatOption, print_rows, say

if TYPE_CHECKING:
    from cropyield_core.yields.what_if import WhatIf

Crop = Annotated[str, typer.Option(help="Any usual name: rice, paddy, arhar.")]
Year = Annotated[str, typer.Option(help="The crop year: 2026 or 2026-27.")]
Season = Annotated[str | None, typer.Option(help="By default annual, the total of the seasons.")]
State = Annotated[str | None, typer.Option(help="By default the whole country.")]
Monsoon = Annotated[float, typer.Option(help="What if June-October rain is this % off the usual: -70 to 100.")]
Rain = Annotated[float, typer.Option(help="What if rabi and summer rain is this % off the usual: -100 to 300.")]
Heat = Annotated[float, typer.Option(help="What if the whole season is this many °C hotter: -3 to 3.")]
Replay = Annotated[str | None, typer.Option(help="What if this past crop year's weather comes again.")]
_PARTS = ("causes", "crops", "neighbours", "history", "similar_seasons")


def predict(
    crop: Crop,
    year: Year,
    season: Annotated[str | None, typer.Option(help="One season, or annual. By default all of them.")] = None,
    state: State = None,
    monsoon: Monsoon = 0,
    rain: Rain = 0,
    heat: Heat = 0,
    replay: Replay = None,
    output: FormatOption = Format.table,
) -> None:
    """Print forecast yield and area by district, with 80% ranges."""
    from cropyield_core.crops import crop_table, crop_year_label
    from cropyield_core.planning import api

    what_if = _what_if(monsoon, rain, heat, replay)
    rows = api.predict(crop, _year(year), season=season, state=state, what_if=what_if)
    weather = ["weather_t_ha", "weather_to"] if what_if or rows.weather_known.any() else []
    print_rows(rows, output, [*YIELD_COLUMNS, "area_ha", *weather, "basis", "last_record_year", "yield_from"])
    say(
        f"Yield is of {crop_table().measured_as[rows.crop.iloc[0]]}. Low and high bound an 80% range. "
        f"Most of the records behind these forecasts end in {crop_year_label(rows.last_record_year.mode().max())}."
    )
    if (rows.basis == "estimate").any():
        say("An estimate is of a year that the district has not reported, from its weather and the official figures.")
    if rows.season.nunique() > 1:
        say("A district's annual row is the total of its seasons: do not add it to them.")
    _say_supposed(what_if)


def totals(
    crop: Crop,
    year: Year,
    season: Annotated[str | None, typer.Option(help="kharif, rabi or summer. By default the whole year.")] = None,
    state: State = None,
    monsoon: Monsoon = 0,
    rain: Rain = 0,
    heat: Heat = 0,
    replay: Replay = None,
    output: FormatOption = Format.table,
) -> None:
    """Print each state's and India's production on the official basis, with 80% ranges."""
    from cropyield_core.crops import crop_table
    from cropyield_core.planning import api

    what_if = _what_if(monsoon, rain, heat, replay)
    rows = api.totals(crop, _year(year), season=season, state=state, what_if=what_if)
    whole = {name: rows[name].round().astype("Int64") for name in rows.filter(regex=r"(_t|area_ha)$")}
    print_rows(rows.assign(**whole) if output is Format.table else rows, output, list(rows.columns[:12]))
    say(f"Tonnes are of {crop_table().measured_as[rows.crop.iloc[0]]}. Low and high bound an 80% range.")
    if (rows.basis == "estimate").any():
        say("An estimate is the model's, for a year whose official figure is not in this workspace.")
    _say_supposed(what_if)


def watch(
    crop: Crop,
    year: Year,
    season: Season = None,
    state: State = None,
    by: Annotated[str, typer.Option(help="tonnes, or percent among districts with 1,000 ha.")] = "tonnes",
    top: int = 10,
    monsoon: Monsoon = 0,
    rain: Rain = 0,
    heat: Heat = 0,
    replay: Replay = None,
    output: FormatOption = Format.table,
) -> None:
    """Print the districts with the greatest expected shortfall."""
    from cropyield_core.planning import api
    from cropyield_core.planning.watch import DEFINITION

    what_if = _what_if(monsoon, rain, heat, replay)
    rows = api.watch_list(crop, _year(year), season=season, state=state, by=by, top=top, what_if=what_if)
    print_rows(rows, output, [*rows.columns[:6], "yield_t_ha", "normal_t_ha", "last_record_year"])
    say(DEFINITION)
    _say_supposed(what_if)


def profile(
    crop: Crop,
    year: Year,
    district: Annotated[str, typer.Option()],
    state: Annotated[str | None, typer.Option(help="Needed where two districts share a name.")] = None,
    season: Season = None,
    part: Annotated[str, typer.Option(help=", ".join(_PARTS))] = "causes",
    monsoon: Monsoon = 0,
    rain: Rain = 0,
    heat: Heat = 0,
    replay: Replay = None,
    output: FormatOption = Format.table,
) -> None:
    """Print what drives a district's forecast, or another part of its profile."""
    from cropyield_core.names import choose
    from cropyield_core.planning import api

    what_if = _what_if(monsoon, rain, heat, replay)
    found = api.district_profile(crop, _year(year), district, season=season, state=state, what_if=what_if)
    rows = getattr(found, choose("part", part, _PARTS))
    print_rows(rows, output)
    say(
        "There are too few records here for this. `cropyield data fetch` gets them."
        if rows.empty
        else " ".join(found.notes)
    )


def export(
    file: Annotated[Path, typer.Argument(help="Its name ends in .csv, .xlsx, .geojson or .html.")],
    crop: Crop,
    year: Year,
    season: Season = None,
    state: State = None,
    district: Annotated[str | None, typer.Option(help="Write this district's brief.")] = None,
    layer: Annotated[str, typer.Option(help="What colours the map: yield, change, poor_chance and others.")] = "yield",
    brief: Annotated[bool, typer.Option("--brief", help="Write a page to print, instead of a map.")] = False,
    streets: Annotated[bool, typer.Option("--streets", help="Lay the map over OpenStreetMap, online.")] = False,
    monsoon: Monsoon = 0,
    rain: Rain = 0,
    heat: Heat = 0,
    replay: Replay = None,
) -> None:
    """Write the outlook to a file."""
    from cropyield_core.planning import api

    api.export(
        file,
        crop,
        _year(year),
        season=season,
        state=state,
        district=district,
        layer=layer,
        brief=brief,
        streets=streets,
        what_if=_what_if(monsoon, rain, heat, replay),
    )
    say(f"Wrote {file}.")


def _year(text: str) -> int:
    from cropyield_core.crops import parse_crop_year

    return parse_crop_year(text)


def _what_if(monsoon: float, rain: float, heat: float, replay: str | None) -> WhatIf:
    from cropyield_core.yields.what_if import WhatIf

    return WhatIf(monsoon, rain, heat, None if replay is None else _year(replay))


def _say_supposed(what_if: WhatIf) -> None:
    if what_if:
        say(f"This is a what-if, not a forecast: {what_if}.")
