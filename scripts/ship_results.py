"""Rebuild the results that ship in `data/results`, from the catalogue alone."""

import shutil
import tempfile

from cropyield_core.cli.output import showing_progress
from cropyield_core.workspace import Workspace
from cropyield_core.yields.build import build
from cropyield_core.yields.results import SHIPPED

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, showing_progress() as progress:
        built = build(Workspace.open(home), progress, full=True)
        shutil.rmtree(SHIPPED.folder, ignore_errors=True)
        shutil.copytree(built.folder, SHIPPED.folder)
