"""Weather methods on unseen states and years."""

import pandas as pd
import streamlit as st

from cropyield_core.records.weather_variables import FORECAST_VARIABLES, VARIABLES
from cropyield_core.scoring.board import Board, error_board, relative_error
from cropyield_core.weather.comparison import REFERENCE, SPANS, published_tests
from cropyield_core.workspace import Workspace
from dashboard.charts import show_chart
from dashboard.comparison import figures
from dashboard.comparison.controls import offer_test, optional
from dashboard.comparison.tables import pick_models, show_board, show_runs
from dashboard.tabs import show_tabs_apart


def show_weather() -> None:
    tests, cells = published_tests(Workspace.open())
    runs = pd.DataFrame([test.manifest | {"model": name} for name, test in tests.items()])
    st.write(
        f"Daily forecasts issued from {runs.test_years[0][0]} on, at places whose whole state was left out of "
        "training. *sg* is the mean of *gru* and *svr*, and the baseline is *climatology*: the normals."
    )
    if Workspace.open().generated:
        st.info("These scores ship with cropyield, and are of real weather.")
    with st.container(horizontal=True):
        variable = st.selectbox("Variable", FORECAST_VARIABLES, 1, lambda name: VARIABLES[name].name, width=220)
        span = st.selectbox("Ahead", list(SPANS), width=140)
        cells = cells[cells.variable == variable]
        state = optional("State", "state", cells)
        cells = cells[cells.state == state] if state else cells
        year = optional("Year", "year", cells)
        cells = cells[cells.year == year] if year else cells
    unit, within = VARIABLES[variable].unit, cells[cells.span == span]
    board = error_board(within, "variable", REFERENCE)
    train_s = runs.train_s[0] | {run.model: run.train_s["sg"] for run in runs.itertuples()}
    seconds = pd.DataFrame({"train_s": train_s, "predict_s": runs.set_index("model").predict_s})
    # A percentage of a temperature means nothing, nor of a dry day's rain.
    board = Board(board.scores.drop(columns=[] if variable == "rh_pct" else ["mape"]).join(seconds), board.draws)
    show_board(board, "state-years", {"variable": variable, "ahead": span, "state": state, "year": year}, unit)

    models = pick_models(board, "weather-models", [*tests, "ridge", "persistence"])

    def errors_by(column: str, rows: pd.DataFrame) -> pd.DataFrame:
        return relative_error(rows, "variable", REFERENCE, (column,)).unstack()[models]

    def show_lines(table: pd.DataFrame, x_title: str) -> None:
        show_chart(figures.lines_figure(table, x_title, "RMSE over the normals'"))

    def show_means() -> None:
        st.caption("Each point is one place's mean over a year.")
        show_chart(figures.means_figure(within, models, within.state + ", " + within.year.astype("str"), unit))

    parts = {
        "Which wins where": lambda: figures.show_winners(errors_by("state", within)),
        "Error by days ahead": lambda: show_lines(errors_by("span", cells).loc[list(SPANS)], ""),
        "Error by year": lambda: show_lines(errors_by("year", within), "Year of issue"),
        "Predicted against observed": show_means,
    }
    runs = runs.assign(data=[f"{hashes['places']}, {hashes['grid']}" for hashes in runs.records_sha256])
    show_tabs_apart({**(parts if models else {}), "Runs": lambda: show_runs(runs)}, "weather-details")
    if not Workspace.open().generated:
        offer_test(["sg"], "about seven minutes, replaces the weather model in use")
