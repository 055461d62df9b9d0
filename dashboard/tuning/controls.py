"""Starting, choosing, resuming and promoting studies."""

from itertools import count
from typing import Any

import streamlit as st

from cropyield_core.advice.results import BASELINES as ADVICE_BASELINES
from cropyield_core.advice.results import score_results
from cropyield_core.jobs.runner import Job, list_jobs, start_job
from cropyield_core.tuning.plan import DEVICES, MAX_TRIALS, SAMPLERS
from cropyield_core.tuning.reports import StudyReport
from cropyield_core.workspace import Workspace
from cropyield_core.yields.comparison import BASELINES, known_models
from dashboard.access import act, action_button
from dashboard.job_widgets import job_button
from dashboard.text import literal

_STUDY, _JUST_STARTED = "study", "study-just-started"
_JOB_KINDS = ("tune", "promote", "undo_promotion")


def tunable_models(workspace: Workspace) -> list[str]:
    """Named from their published tests, since a page imports no model."""
    models = [*known_models(), *["sg"] * (not workspace.generated), *score_results(workspace).manifest["parameters"]]
    return [model for model in models if model not in BASELINES + ADVICE_BASELINES]


def study_jobs(workspace: Workspace) -> list[Job]:
    return [job for job in list_jobs(workspace) if job.kind in _JOB_KINDS]


def offer_start(reports: list[StudyReport]) -> None:
    workspace = Workspace.open()
    with st.container(horizontal=True, vertical_alignment="bottom", border=True):
        model = st.selectbox("Model", tunable_models(workspace), width=138)
        sampler = st.selectbox("Sampler", SAMPLERS, format_func=SAMPLERS.__getitem__, width=138)
        trials = st.number_input("Trials", 1, MAX_TRIALS, 30, 5, width=138)
        device = st.selectbox("Device", DEVICES, help="auto takes a GPU if the model's library finds one.", width=138)
        if action_button("Start", type="primary"):
            known = _study_names(reports)
            number = next(number for number in count(1) if f"{model}-{sampler}-{number}" not in known)
            name = st.session_state[_JUST_STARTED] = f"{model}-{sampler}-{number}"
            plan = {"model": model, "sampler": sampler, "trials": trials, "device": device, "seed": number - 1}
            act(lambda allowed: start_job(allowed, "tune", study=name, **plan))


def pick_study(reports: list[StudyReport]) -> str | None:
    names = _study_names(reports)
    if (started := st.session_state.pop(_JUST_STARTED, None)) in names:
        st.session_state[_STUDY] = started
    return st.selectbox("Study", names, key=_STUDY, bind="query-params", width=320) if names else None


def _study_names(reports: list[StudyReport]) -> list[str]:
    """One that waits its turn, or could not start, has a job and no report yet."""
    asked = [job.arguments["study"] for job in study_jobs(Workspace.open())]
    return list(dict.fromkeys([*(report.name for report in reports), *asked]))


def offer_resume(report: StudyReport) -> None:
    plan = report.plan
    if report.is_shared:
        st.caption("A shared study is resumed with `cropyield tune --storage`, since its password is not kept.")
        return
    settings: dict[str, Any] = {key: getattr(plan, key) for key in ("study", "model", "sampler", "device", "seed")}
    if report.state == "stopped":
        job_button("Resume", "tune", trials=plan.trials, **settings)
    elif plan.trials + 10 <= MAX_TRIALS:
        job_button("Add ten trials", "tune", trials=plan.trials + 10, **settings)


def offer_promotion(report: StudyReport) -> None:
    assert report.best
    in_use, verdict = report.in_use(Workspace.open()), report.verdict
    if verdict:
        st.markdown(
            f"On the validation years trial {verdict['trial']} scored **{verdict['score']:.4f}**, against "
            f"**{verdict['current_score']:.4f}** for {literal(verdict['current_model'])}, which was in use."
        )
    if in_use:
        st.success(literal(f"Trial {in_use.trial} is in use, as {in_use.label}."))
        st.page_link("app_pages/models.py", label="See its test scores", icon=":material/target:")
        job_button("Undo", "undo_promotion", study=report.name)
    if in_use and in_use.trial == report.best["trial"]:
        return
    if verdict and not verdict["is_better"]:
        st.warning("It is no better than that model, so it is not in use.")
        job_button("Use it anyway", "promote", study=report.name, anyway=True)
    else:
        job_button("Use this model", "promote", primary=True, study=report.name)
        st.caption(
            "If it beats the model in use on the validation years, it is tested and its forecasts are published."
        )
