"""Starting and watching jobs from a page."""

from typing import Any

import streamlit as st

from cropyield_core.jobs.runner import Job, list_jobs, read_job, start_job, stop_job
from cropyield_core.language import current_language, speaking, tr
from cropyield_core.workspace import Workspace
from dashboard.access import act, action_button
from dashboard.text import literal

POLL_EVERY_S = 1


def job_button(label: str, kind: str, primary: bool = False, **arguments: Any) -> None:
    if action_button(label, type="primary" if primary else "secondary"):
        act(lambda workspace: start_job(workspace, kind, **arguments))


def offer_download(why: str) -> None:
    st.caption(why)
    st.page_link("app_pages/data.py", label=tr("Get the records"), icon=":material/download:")


def show_jobs(kind: str | None = None, with_success: bool = True) -> None:
    """Those that are running, and how the latest of each other kind ended."""
    shown_kinds: set[str] = set()
    for job in list_jobs(Workspace.open()):
        if kind not in (None, job.kind):
            continue
        if job.state == "running" or (job.kind not in shown_kinds and (with_success or job.state != "done")):
            show_job(job)
        shown_kinds.add(job.kind)


def show_job(job: Job) -> None:
    if job.state == "running":
        _watch(job, current_language())
    else:
        show = {"done": st.success, "failed": st.error}.get(job.state, st.warning)
        show(f"**{tr(job.title)}** ({job.started.astimezone():%d/%m/%Y %H:%M}). {literal(job.message)}")


@st.fragment(run_every=POLL_EVERY_S)
def _watch(started: Job, language: str) -> None:
    """A fragment reruns without the frame, so it is told the language."""
    job = read_job(started.folder)
    if job.state != "running":
        st.rerun()
    with speaking(language), st.container(border=True):
        st.progress(min(job.share, 1.0), f"**{tr(job.title)}**: {literal(job.message)}")
        row = st.container(horizontal=True, vertical_alignment="center")
        with row:
            if action_button(tr("Stop"), key=f"stop-{job.folder.name}"):
                act(lambda workspace: stop_job(workspace, job))
        row.caption(tr("It carries on if you leave this page or close the dashboard."))
