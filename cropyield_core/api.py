"""The public Python interface. The command line is a thin layer over it.

Names may be typed in any usual way (`paddy`, `ORISSA`). Bad input raises `CropyieldError`.
Whatever fits a model is imported on use, so that reading forecasts starts fast.
"""

import pandas as pd

from cropyield_core.advice.api import advise, recommender_weights
from cropyield_core.advice.teaching import add_labelled, remove_labelled, score_recommenders, train_recommender
from cropyield_core.errors import CropyieldError, Question
from cropyield_core.exports import marked
from cropyield_core.gate import changing
from cropyield_core.imports.api import import_file, imports, preview_import, remove_import, store_import
from cropyield_core.names import choose
from cropyield_core.papers.api import reproduce, reproduction
from cropyield_core.planning.api import district_profile, export, predict, totals, watch_list
from cropyield_core.progress import Progress, silent, stage
from cropyield_core.records.official import OfficialFigures
from cropyield_core.records.store import export_records, repaired_rows, required_yields, set_aside_rows
from cropyield_core.tuning.api import check_gpu, promote, studies, study_trials, tune, undo_promotion
from cropyield_core.weather.api import climate_normals, past_seasons, update_weather, weather
from cropyield_core.workspace import Workspace
from cropyield_core.yields.api import backtest, compare
from cropyield_core.yields.what_if import WhatIf

__all__ = [
    "CropyieldError",
    "Question",
    "WhatIf",
    "Workspace",
    "add_labelled",
    "advise",
    "backtest",
    "build",
    "check_gpu",
    "climate_normals",
    "compare",
    "district_profile",
    "evaluate",
    "export",
    "fetch",
    "import_file",
    "imports",
    "official_figures",
    "past_seasons",
    "predict",
    "preview_import",
    "promote",
    "recommender_weights",
    "records",
    "remove_import",
    "remove_labelled",
    "repaired",
    "reproduce",
    "reproduction",
    "score_recommenders",
    "set_aside",
    "store_import",
    "studies",
    "study_trials",
    "totals",
    "train_recommender",
    "tune",
    "undo_promotion",
    "update_weather",
    "watch_list",
    "weather",
]


def fetch(*, only: str | None = None, workspace: Workspace | None = None, progress: Progress = silent) -> None:
    """Download the catalogue and store its records: `only` "yields" or "weather", or by default both.

    If some files cannot be had, it stores whatever does not depend on them, and then raises.
    """
    from cropyield_core.records.download import IncompleteDownload
    from cropyield_core.records.fetch import fetch_records
    from cropyield_core.weather.build import fetch_weather

    steps = {"yields": fetch_records, "weather": fetch_weather}
    chosen = list(steps) if only is None else [choose("kind of records", only, steps)]
    failures: dict[str, str] = {}
    with changing(workspace or Workspace.open(), "download the records", progress) as permit:
        for number, name in enumerate(chosen):
            try:
                failures |= steps[name](permit, stage(progress, number / len(chosen), (number + 1) / len(chosen)))
            except IncompleteDownload as error:
                failures |= error.failures
    if failures:
        raise IncompleteDownload(failures)


def records(*, workspace: Workspace | None = None) -> pd.DataFrame:
    """The cleaned yield records."""
    workspace = workspace or Workspace.open()
    return marked(export_records(required_yields(workspace)), workspace)


def official_figures(*, workspace: Workspace | None = None) -> pd.DataFrame:
    """The ministry's figures for states and India that the workspace holds, each with its `status`."""
    workspace = workspace or Workspace.open()
    figures = OfficialFigures.of(workspace).table
    if figures.empty:
        raise CropyieldError("This workspace has no official figures yet. `cropyield data fetch` downloads them.")
    return marked(figures.copy(), workspace)


def repaired(*, workspace: Workspace | None = None) -> pd.DataFrame:
    """The source's repaired rows, each with its line, the `factor` on production and the reason."""
    workspace = workspace or Workspace.open()
    return marked(repaired_rows(workspace), workspace)


def set_aside(*, workspace: Workspace | None = None) -> pd.DataFrame:
    """The source's rows that failed a check, each with its line, the check and the reason."""
    workspace = workspace or Workspace.open()
    return marked(set_aside_rows(workspace), workspace)


def build(
    *, full: bool = False, weather: bool = False, workspace: Workspace | None = None, progress: Progress = silent
) -> None:
    """Fit, forecast, backtest and publish. A workspace without records fetches them first.

    `weather` fetches the weather records too, if they are missing. `full` does that, and adds the deep
    yield models, the recommenders and, except in the demo, the weather model.
    """
    from cropyield_core.weather.build import rebuild_weather_model
    from cropyield_core.yields.build import build as build_yields

    workspace = workspace or Workspace.open()
    build_yields(workspace, stage(progress, 0, 0.7 if full else 1), full, weather)
    if not full:
        return
    if not workspace.generated:
        rebuild_weather_model(workspace, stage(progress, 0.7, 0.88))
    train_recommender(workspace=workspace, progress=stage(progress, 0.88, 0.9))
    score_recommenders(again=True, workspace=workspace, progress=stage(progress, 0.9, 1))


def evaluate(model: str, *, workspace: Workspace | None = None, progress: Progress = silent) -> None:
    """Train and test a model beside its baselines, fetching what records it lacks, and publish their scores."""
    from cropyield_core.advice.models import RECOMMENDERS
    from cropyield_core.weather.build import rebuild_weather_model
    from cropyield_core.yields.build import evaluate_model
    from cropyield_core.yields.models import MODELS

    workspace, model = workspace or Workspace.open(), choose("model", model, [*MODELS, "sg", *RECOMMENDERS])
    if model in MODELS:
        evaluate_model(workspace, model, progress)
    elif model in RECOMMENDERS:
        score_recommenders(again=True, workspace=workspace, progress=progress)
    else:
        rebuild_weather_model(workspace, progress)
