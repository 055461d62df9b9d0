"""The demo: generated records in a workspace of their own."""

from dataclasses import replace

import pandas as pd

from cropyield_core.crops import current_crop_year
from cropyield_core.errors import CropyieldError
from cropyield_core.gate import changing
from cropyield_core.progress import Progress, silent
from cropyield_core.publication import current_publication, publish
from cropyield_core.records import official
from cropyield_core.records.imported_yields import CATALOGUE
from cropyield_core.records.store import required_yields, store_yields
from cropyield_core.sample import SOURCE, generate_months, generate_official, generate_yields
from cropyield_core.weather.results import MONTHS
from cropyield_core.workspace import Workspace
from cropyield_core.yields.build import build
from cropyield_core.yields.cases import SOWING
from cropyield_core.yields.comparison import published_runs
from cropyield_core.yields.results import own_results, results_are_current

RECORD_YEARS = 20


def prepare_demo(home: Workspace, progress: Progress = silent) -> Workspace:
    """Made once, in the folder `demo` of the real workspace, and reused after that."""
    demo = home if home.generated else Workspace.open(home.root / "demo")
    if demo.marker.exists() and not demo.generated:
        raise CropyieldError(f"{demo.root} is a real workspace, so the demo will not use it.")
    demo = replace(demo, generated=True)
    if not all(current_publication(demo, name) for name in (CATALOGUE, MONTHS, official.CATALOGUE)):
        store_generated(demo, generate_yields(years=range(current_crop_year() - RECORD_YEARS, current_crop_year())))
    results = own_results(demo)
    is_built = results and results.has("states") and results_are_current(demo, required_yields(demo))
    if not (is_built and published_runs(demo, SOWING)):
        build(demo, progress)
    return demo


def store_generated(workspace: Workspace, cells: pd.DataFrame) -> None:
    """Generated yields, with their weather and their official figures."""
    with changing(workspace, "make the demo") as permit:
        credits = [{"path": SOURCE, "publisher": "cropyield's generator"}]
        stored = store_yields(permit, cells.drop(columns="drought"), credits)
        publish(permit, MONTHS, {"months": generate_months(cells)}, {})
        figures = {
            "figures": generate_official(stored.table("records")),
            "set_aside": stored.table("set_aside").head(0),
        }
        publish(permit, official.CATALOGUE, figures, {"sources": credits})
