"""The process that runs one job."""

import os
import pkgutil
import sys
import time
import traceback
from pathlib import Path

from cropyield_core.errors import CropyieldError
from cropyield_core.jobs.runner import write_status
from cropyield_core.workspace import Workspace, read_json

REPORT_EVERY_S = 0.25


class StatusReporter:
    """Writes each new message at once, and progress under the same message a few times a second."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.share, self.message, self.written_at = 0.0, "", 0.0

    def __call__(self, share: float, message: str) -> None:
        if message != self.message or time.monotonic() - self.written_at > REPORT_EVERY_S:
            self.share, self.message, self.written_at = share, message, time.monotonic()
            write_status(self.folder, "running", share, message)


def run(folder: Path) -> None:
    request = read_json(folder / "request.json")
    report = StatusReporter(folder)
    try:
        task = pkgutil.resolve_name(request["function"])
        task(workspace=Workspace.open(folder.parent.parent), progress=report, **request["arguments"])
    except CropyieldError as error:
        write_status(folder, "failed", report.share, str(error))
    except Exception as error:
        traceback.print_exc()
        write_status(folder, "failed", report.share, f"Unexpected {type(error).__name__}. See {folder / 'log.txt'}")
    else:
        write_status(folder, "done", 1, "Finished")


if __name__ == "__main__":
    if sys.platform != "win32":
        # Pages come first when they share the cores with a job.
        os.nice(10)
    run(Path(sys.argv[1]))
