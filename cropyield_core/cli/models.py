"""`cropyield backtest`, `cropyield compare` and `cropyield evaluate`."""

import re
from typing import Annotated

import typer

from cropyield_core.cli.output import YIELD_COLUMNS, Format, FormatOption, print_rows, say, showing_progress
from cropyield_core.errors import CropyieldError

Lead = Annotated[str, typer.Option(help="sowing knows nothing of the season; harvest knows its weather.")]
Horizon = Annotated[int, typer.Option(help="Years from the last known record, 1 to 8.")]


def backtest(
    years: Annotated[str, typer.Option(help="One crop year or a span: 2020-2022.")],
    lead: Lead = "sowing",
    horizon: Horizon = 1,
    model: Annotated[str | None, typer.Option(help="By default the model behind the published forecasts.")] = None,
    annual: Annotated[bool, typer.Option("--annual", help="Test annual totals instead of seasons.")] = False,
    level: Annotated[str, typer.Option(help="district, or state for the totals on the official basis.")] = "district",
    output: FormatOption = Format.table,
) -> None:
    """Forecast past years from earlier records alone, downloading the weather if the model needs and lacks it."""
    from cropyield_core import api

    with showing_progress() as progress:
        rows = api.backtest(
            parse_years(years), lead=lead, horizon=horizon, model=model, annual=annual, level=level, progress=progress
        )
    shown = [*YIELD_COLUMNS, "observed_t_ha", "poor_chance", "last_record_year"]
    print_rows(rows, output, shown if "district" in rows else list(rows.columns[:9]))


def compare(
    lead: Lead = "sowing",
    horizon: Horizon = 1,
    crop: Annotated[str | None, typer.Option(help="By default the mean over the twelve main crops.")] = None,
    state: str | None = None,
    year: Annotated[str | None, typer.Option(help="One of the test years.")] = None,
    output: FormatOption = Format.table,
) -> None:
    """Print the yield models' leaderboard, from their published tests."""
    from cropyield_core import api
    from cropyield_core.crops import parse_crop_year

    rows = api.compare(lead=lead, horizon=horizon, crop=crop, state=state, year=parse_crop_year(year) if year else None)
    print_rows(rows, output, ["model", "score", "low", "high", "against_best", "rmse_t_ha", "mase", "coverage", "rows"])
    say("Score is RMSE over the trend's. Low and high bound its 95% interval, given five or more state-years.")
    if rows.outdated.any():
        say(f"Older than the records: {', '.join(rows.model[rows.outdated])}. `cropyield evaluate` tests one again.")


def evaluate(model: Annotated[str, typer.Option(help="A yield model, sg, or a recommender.")]) -> None:
    """Train and test a model, downloading what records it lacks, and publish its scores for the comparison."""
    from cropyield_core import api

    with showing_progress() as progress:
        api.evaluate(model, progress=progress)
    say("Published its scores. The dashboard's Compare models page shows them.")


def parse_years(text: str) -> range:
    """Two full years are a span. `2018-19` is one crop year."""
    from cropyield_core.crops import find_crop_year

    span = re.fullmatch(r"\s*(\d{4})\s*[-\u2013]\s*(\d{4})\s*", text)
    first, last = (int(span[1]), int(span[2])) if span else (find_crop_year(text),) * 2
    if first is None or last is None or first > last:
        raise CropyieldError(f"'{text}' is not a year or a span of years. Write 2019, or 2015-2019.")
    return range(first, last + 1)
