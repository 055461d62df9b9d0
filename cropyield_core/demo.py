"""The demo: generated records in a workspace of their own."""

from dataclasses import replace

from cropyield_core.crops import current_crop_year
from cropyield_core.errors import CropyieldError
from cropyield_core.gate import changing
from cropyield_core.progress import Progress, silent
from cropyield_core.records.store import store_yields, stored_yields
from cropyield_core.sample import SOURCE, generate_yields
from cropyield_core.workspace import Workspace
from cropyield_core.yields.build import build
from cropyield_core.yields.results import own_results

RECORD_YEARS = 20


def prepare_demo(home: Workspace, progress: Progress = silent) -> Workspace:
    """Made once, in the folder `demo` of the real workspace, and reused after that."""
    demo = home if home.generated else Workspace.open(home.root / "demo")
    if demo.marker.exists() and not demo.generated:
        raise CropyieldError(f"{demo.root} is a real workspace, so the demo will not use it.")
    demo = replace(demo, generated=True)
    if stored_yields(demo) is None:
        with changing(demo, "make the demo", progress) as permit:
            cells = generate_yields(years=range(current_crop_year() - RECORD_YEARS, current_crop_year()))
            store_yields(
                permit,
                cells.drop(columns="drought"),
                [{"path": SOURCE, "publisher": "cropyield's generator"}],
            )
    if own_results(demo) is None:
        build(demo, progress)
    return demo
