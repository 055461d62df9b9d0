"""The one gate through which every change to a workspace passes."""

import errno
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass

from filelock import FileLock, Timeout

from cropyield_core.errors import CropyieldError
from cropyield_core.progress import Progress, silent
from cropyield_core.workspace import FORMAT, Workspace, write_json


@dataclass(frozen=True)
class Permit:
    """Proof of having passed the gate. Whatever writes to a workspace takes one."""

    workspace: Workspace


@contextmanager
def changing(workspace: Workspace, action: str, progress: Progress = silent, *, area: str = "data") -> Iterator[Permit]:
    """Refuse a caller who may only read, and let one change at a time into each `area`.

    Records and results share the area `data`. Jobs have their own, so that one can be started or
    stopped while a build is running. The system frees a lock when its process dies.
    """
    if workspace.read_only:
        raise CropyieldError(f"Only the operator can {action}: this dashboard is shared. Sign in with the password.")
    try:
        workspace.root.mkdir(parents=True, exist_ok=True)
        lock = FileLock(workspace.root / f"{area}.lock")
        try:
            lock.acquire(blocking=False)
        except Timeout:
            progress(0, "Waiting for another change to the workspace to finish")
            lock.acquire()
        try:
            if not workspace.marker.exists():
                write_json(workspace.marker, {"format": FORMAT, "generated": workspace.generated})
            yield Permit(workspace)
        finally:
            lock.release()
    except OSError as error:
        remedy = " Free some space and try again." if error.errno in (errno.ENOSPC, errno.EDQUOT) else ""
        raise CropyieldError(
            f"Could not {action} in {workspace.root}: {error}. What was there before is unchanged.{remedy}"
        ) from error
