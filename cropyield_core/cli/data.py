"""`cropyield data`: getting records in and out."""

from typing import Annotated

import typer

from cropyield_core.cli.output import Format, FormatOption, print_rows, say, showing_progress
from cropyield_core.workspace import Workspace

app = typer.Typer(help="Download, check and export the records.", no_args_is_help=True)


@app.command()
def fetch(
    yields_only: Annotated[bool, typer.Option("--yields-only", help="Leave out the weather files.")] = False,
) -> None:
    """Download the catalogue (from CROPYIELD_MIRROR if set), and clean and store the yield records."""
    from cropyield_core import api
    from cropyield_core.records.store import required_yields

    with showing_progress() as progress:
        api.fetch(yields_only=yields_only, progress=progress)
    counts = required_yields(Workspace.open()).manifest
    say(f"Kept {counts['rows_kept']:,} of {counts['rows_read']:,} yield rows. `cropyield data report` says why.")


@app.command()
def export(output: FormatOption = Format.csv) -> None:
    """Print the cleaned yield records, in hectares and tonnes."""
    from cropyield_core import api

    print_rows(api.records(), output)


@app.command()
def report(
    rows: Annotated[bool, typer.Option("--rows", help="List every row instead of counting them.")] = False,
    output: FormatOption = Format.table,
) -> None:
    """Show what cleaning set aside, and why."""
    from cropyield_core import api
    from cropyield_core.exports import marked
    from cropyield_core.records.store import cleaning_summary, required_yields

    workspace = Workspace.open()
    print_rows(api.set_aside() if rows else marked(cleaning_summary(required_yields(workspace)), workspace), output)
