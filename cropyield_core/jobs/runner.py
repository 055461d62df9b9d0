"""Starting, watching and stopping jobs. All state is in files, so any process can pick a job up."""

import datetime
import os
import shutil
import subprocess
import sys
import threading
import time
import uuid
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

import psutil

from cropyield_core.gate import changing
from cropyield_core.jobs.tasks import TASKS
from cropyield_core.sharing import PASSWORD_VARIABLE
from cropyield_core.workspace import READ_ONLY_VARIABLE, Workspace, read_json, write_json

State = Literal["running", "done", "failed", "stopped", "interrupted"]
KEPT_JOBS = 50


@dataclass(frozen=True)
class Job:
    """A job as it stood when it was read. One that is `interrupted` died without a word: a kill or a reboot."""

    folder: Path
    kind: str
    title: str
    arguments: dict[str, Any]
    started: datetime.datetime
    state: State
    share: float
    message: str


def start_job(workspace: Workspace, kind: str, **arguments: Any) -> Job:
    """If the same job is already running, that one is returned: a second click starts nothing."""
    task = TASKS[kind]
    with changing(workspace, task.title.lower(), area="jobs"):
        jobs = list_jobs(workspace)
        for job in jobs:
            if (job.state, job.kind, job.arguments) == ("running", kind, arguments):
                return job
        for job in jobs[KEPT_JOBS - 1 :]:
            if job.state != "running":
                shutil.rmtree(job.folder, ignore_errors=True)

        now = datetime.datetime.now(datetime.UTC)
        folder = workspace.jobs / f"{now:%Y%m%dT%H%M%S%f}-{uuid.uuid4().hex[:8]}"
        folder.mkdir(parents=True)
        write_json(folder / "request.json", {"function": task.function, "arguments": arguments})
        write_status(folder, "running", 0, "Starting")
        facts = {"kind": kind, "title": task.title, "arguments": arguments, "started": now.isoformat()}
        # Written last: a job is listed only once it has a process to look for.
        write_json(folder / "job.json", {**facts, "pid": _launch(folder)})
        return read_job(folder)


def stop_job(workspace: Workspace, job: Job) -> Job:
    """Ends the job's process and its children. Results are published in one step, so none is left half made."""
    with changing(workspace, "stop a job", area="jobs"):
        worker = _worker(job.folder, read_json(job.folder / "job.json")["pid"])
        if worker is not None:
            with suppress(psutil.NoSuchProcess):
                for process in [*worker.children(recursive=True), worker]:
                    with suppress(psutil.NoSuchProcess):
                        process.kill()
            while _worker(job.folder, worker.pid):
                time.sleep(0.01)
            last = read_job(job.folder)
            if last.state == "interrupted":
                write_status(job.folder, "stopped", last.share, "Stopped. Earlier results are unchanged.")
        return read_job(job.folder)


def list_jobs(workspace: Workspace) -> list[Job]:
    """Newest first."""
    return [read_job(path.parent) for path in sorted(workspace.jobs.glob("*/job.json"), reverse=True)]


def read_job(folder: Path) -> Job:
    facts = read_json(folder / "job.json")
    # In this order: a worker that finishes between the two reads has written its last status.
    alive = _worker(folder, facts["pid"]) is not None
    status = read_json(folder / "status.json")
    if status["state"] == "running" and not alive:
        status |= {
            "state": "interrupted",
            "message": "It ended before finishing. Earlier results are unchanged. Start it again.",
        }
    started = datetime.datetime.fromisoformat(facts["started"])
    return Job(folder, facts["kind"], facts["title"], facts["arguments"], started, **status)


def write_status(folder: Path, state: State, share: float, message: str) -> None:
    write_json(folder / "status.json", {"state": state, "share": share, "message": message})


def _launch(folder: Path) -> int:
    """In a session of its own, so that closing the dashboard or its terminal does not reach it."""
    flags = 0
    if sys.platform == "win32":
        flags = subprocess.CREATE_NO_WINDOW | subprocess.CREATE_NEW_PROCESS_GROUP
    with (folder / "log.txt").open("wb") as log:
        process = subprocess.Popen(
            [sys.executable, "-P", "-m", "cropyield_core.jobs.worker", str(folder)],
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            # It has passed the gate, so it may write although this process serves visitors who may not.
            env=os.environ | {READ_ONLY_VARIABLE: "", PASSWORD_VARIABLE: ""},
            start_new_session=True,
            creationflags=flags,
        )
    while process.poll() is None and _worker(folder, process.pid) is None:
        time.sleep(0.01)
    threading.Thread(target=process.wait, daemon=True).start()
    return process.pid


def _worker(folder: Path, pid: int) -> psutil.Process | None:
    """The command line is checked, since the system gives a dead job's number to other programs."""
    with suppress(psutil.Error):
        process = psutil.Process(pid)
        if any(argument.endswith(folder.name) for argument in process.cmdline()):
            return process
    return None
