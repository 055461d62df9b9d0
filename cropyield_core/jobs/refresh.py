"""The operator's daily weather refresh, for as long as the dashboard runs."""

import datetime
import logging
import threading
import time
from typing import Any

from cropyield_core.errors import CropyieldError
from cropyield_core.jobs.runner import Job, list_jobs, start_job
from cropyield_core.places.districts import state_index
from cropyield_core.workspace import Workspace

CHECK_EVERY_S = 3600


def start_daily_refresh(workspace: Workspace, scope: str) -> None:
    """`scope` is a state, or `all`."""
    arguments = {"everywhere": True} if scope.lower() == "all" else {"state": state_index().resolve(scope)}

    def keep_fresh() -> None:
        while True:
            try:
                refresh_if_due(workspace, arguments, datetime.date.today())
            except CropyieldError as error:
                logging.warning("The daily weather refresh did not start. %s", error)
            time.sleep(CHECK_EVERY_S)

    threading.Thread(target=keep_fresh, daemon=True).start()


def refresh_if_due(workspace: Workspace, arguments: dict[str, Any], today: datetime.date) -> Job | None:
    """One that failed is tried again at the next check. One that the operator stopped waits for tomorrow."""
    for job in list_jobs(workspace):
        is_todays = (job.kind, job.arguments, job.started.astimezone().date()) == ("update_weather", arguments, today)
        if is_todays and job.state in ("done", "stopped"):
            return None
    return start_job(workspace, "update_weather", **arguments)
