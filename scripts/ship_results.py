"""Rebuild the results that ship in `data/results`, from the catalogue alone."""

import shutil
import tempfile

from cropyield_core import api
from cropyield_core.bundled import DATA
from cropyield_core.cli.output import showing_progress
from cropyield_core.gate import changing
from cropyield_core.publication import current_publication, publish
from cropyield_core.weather import results as weather
from cropyield_core.yields import results as yields

if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as home, showing_progress() as progress:
        workspace = api.Workspace.open(home)
        api.build(full=True, workspace=workspace, progress=progress)
        # Past seasons are observations, so the climate ships without them.
        climate = current_publication(workspace, weather.CLIMATE)
        with changing(workspace, "ship") as permit:
            facts = {"records_sha256": climate.manifest["records_sha256"]}
            publish(permit, weather.CLIMATE, {"normals": climate.table("normals")}, facts)
        for name in (yields.NAME, weather.MODEL, weather.CLIMATE):
            shutil.rmtree(DATA / name, ignore_errors=True)
            shutil.copytree(current_publication(workspace, name).folder, DATA / name)
