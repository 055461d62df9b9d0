#!/usr/bin/env python3
"""Sets up `.venv` if needed, then runs `cropyield ARGS`. `run.py test` runs the tests."""

from __future__ import annotations

import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PROGRAMS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = PROGRAMS / ("python.exe" if os.name == "nt" else "python")
MIRROR = ROOT.parent / "shared" / "data"


def set_up(extras: str) -> None:
    """Installs again only when the requirements change or the checkout moves."""
    wanted = hashlib.sha256(
        bytes(ROOT) + (ROOT / "pyproject.toml").read_bytes() + (ROOT / "constraints.txt").read_bytes()
    ).hexdigest()
    stamp = VENV / "installed"
    if PYTHON.exists() and stamp.exists() and stamp.read_text() in (wanted + extras, wanted + "[dev]"):
        return
    print("Installing cropyield into .venv. The first time, this takes a few minutes.", file=sys.stderr)
    run_step([sys.executable, "-m", "venv", str(VENV)], "Could not make .venv. On Debian, install python3-venv.")
    run_step(
        [
            str(PYTHON),
            "-m",
            "pip",
            "install",
            "--quiet",
            "--constraint",
            "constraints.txt",
            "--editable",
            "." + extras,
        ],
        "Could not install the libraries. Is this computer online?",
    )
    stamp.write_text(wanted + extras)


def run_step(command: list[str], failure: str) -> None:
    if subprocess.call(command, cwd=ROOT, stdout=sys.stderr):
        sys.exit(failure)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("cropyield needs Python 3.11 or later.")
    if arguments[:1] == ["test"]:
        set_up("[dev]")
        os.chdir(ROOT)
        command = [str(PYTHON), "-m", "pytest", *(arguments[1:] or ["--numprocesses=2", "--dist=loadfile"])]
    else:
        set_up("")
        if MIRROR.is_dir():
            os.environ.setdefault("CROPYIELD_MIRROR", str(MIRROR))
        command = [str(PYTHON), "-P", "-m", "cropyield_core", *arguments]
    if os.name == "nt":
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


if __name__ == "__main__":
    main(sys.argv[1:])
