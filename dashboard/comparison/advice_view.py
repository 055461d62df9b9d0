"""Crop recommenders on unseen states."""

import pandas as pd
import streamlit as st

from cropyield_core.advice.results import SCORES, joined_tests, published_tests
from cropyield_core.advice.scores import recommender_board
from cropyield_core.crops import crop_name
from cropyield_core.publication import current_publication
from cropyield_core.records.store import records_fingerprint, stored_yields
from cropyield_core.scoring.board import Board
from cropyield_core.workspace import Workspace
from dashboard.charts import show_chart
from dashboard.comparison import figures
from dashboard.comparison.controls import offer_test, optional
from dashboard.comparison.tables import pick_models, show_board, show_runs
from dashboard.tabs import show_tabs_apart
from dashboard.text import span_label


def show_advice() -> None:
    workspace = Workspace.open()
    manifests, stored = [test.manifest for test in published_tests(workspace)], stored_yields(workspace)
    manifest, outcomes = manifests[0], joined_tests(workspace, "outcomes")
    st.write(
        "Does a recommender name the leading crop of a district's main sowing months, with the whole state left out "
        f"of training? It sees no cropping record and no window. The years are {span_label(manifest['latest_years'])}. "
        "Accuracy, precision, recall and F are of its first choice."
    )
    if workspace.generated and current_publication(workspace, SCORES) is None:
        st.info("These scores ship with cropyield, and are of real records.")
    elif stored and records_fingerprint(stored) != manifest["records"]:
        st.warning("These scores are older than this workspace's records. Test again at the foot of this page.")
    with st.container(horizontal=True):
        crop = optional("Leading crop", "crop", outcomes, crop_name)
        outcomes = outcomes[outcomes.crop == crop] if crop else outcomes
        state = optional("State", "state", outcomes)
        outcomes = outcomes[outcomes.state == state] if state else outcomes
    board = recommender_board(outcomes, joined_tests(workspace, "runs"))
    if crop:
        # With one observed crop there can be no false positive.
        board = Board(board.scores.drop(columns=["precision", "f_measure"]), board.draws)
    show_board(board, "states", {"crop": crop, "state": state})

    models = pick_models(board, "advice-models", ["skrdx", "idcnn_lstm"])
    parts = {
        "Which wins where": lambda: figures.show_winners(_top_three(outcomes, "state")[models], lowest_wins=False),
        "In the top three, by leading crop": lambda: _show_by_crop(outcomes, models),
        "Confusion matrices": lambda: _show_confusions(outcomes, models),
    }
    runs = [
        {"model": name, "made": test["made"], "device": test["devices"][name], "seed": parameters["seed"]}
        | {"data": test["records"], "parameters": parameters}
        for test in manifests
        for name, parameters in test["parameters"].items()
    ]
    show_tabs_apart({**(parts if models else {}), "Runs": lambda: show_runs(pd.DataFrame(runs))}, "advice-details")
    offer_test(["skrdx"], "about four minutes, tests every recommender")


def _show_by_crop(outcomes: pd.DataFrame, models: list[str]) -> None:
    by_crop = _top_three(outcomes, "crop")[models]
    show_chart(figures.grid_figure(by_crop, by_crop.map("{:.0%}".format)))


def _show_confusions(outcomes: pd.DataFrame, models: list[str]) -> None:
    counts = outcomes.rename(columns={"crop": "observed", "months": "count"})
    for model in figures.panels(models):
        figures.show_confusion(counts[counts.model == model], model)


def _top_three(outcomes: pd.DataFrame, by: str) -> pd.DataFrame:
    sums = outcomes.groupby([by, "model"])[["in_top_three", "months"]].sum()
    return (sums.in_top_three / sums.months).unstack()
