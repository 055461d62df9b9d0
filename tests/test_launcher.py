"""`run.py`, against a stand-in for uv that makes real virtual environments and logs its calls."""

import os
import re
import shutil
import subprocess
import sys
import tomllib

import pytest

from cropyield_core.bundled import ROOT

UV = f"""#!{sys.executable}
import pathlib, sys, venv
with pathlib.Path("calls").open("a") as log:
    print(*sys.argv[1:], file=log)
if sys.argv[1] == "venv":
    venv.create(sys.argv[-1], clear="--clear" in sys.argv, symlinks=True)
"""


@pytest.fixture
def launch(tmp_path):
    for name in ("run.py", ".python-version", "pyproject.toml", "requirements.lock"):
        shutil.copy(ROOT / name, tmp_path)
    (tmp_path / "uv").write_text(UV)
    (tmp_path / "uv").chmod(0o755)

    def run():
        (tmp_path / "calls").write_text("")
        subprocess.run([sys.executable, tmp_path / "run.py"], env={"PATH": str(tmp_path)}, capture_output=True)
        return (tmp_path / "calls").read_text().splitlines()

    return run


@pytest.mark.skipif(os.name == "nt", reason="The stand-in is a script")
def test_it_installs_once_and_rebuilds_a_venv_made_by_another_python(launch, tmp_path):
    made, installed = launch()
    assert "--python 3.14" in made
    assert "--constraints requirements.lock" in installed
    assert launch() == []

    (tmp_path / ".venv" / "pyvenv.cfg").write_text("home = /usr/bin\nversion = 3.11.7\n")
    (tmp_path / ".venv" / "left_over").touch()
    assert launch() == [made, installed]
    assert not (tmp_path / ".venv" / "left_over").exists()

    (tmp_path / "requirements.lock").write_text("numpy==9\n")
    assert launch() == [installed]


def test_the_lock_file_pins_every_requirement():
    project = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]
    wanted = {
        re.match(r"[\w-]+", line)[0] for line in project["dependencies"] + project["optional-dependencies"]["dev"]
    }
    assert wanted <= set(re.findall(r"^([\w-]+)==", (ROOT / "requirements.lock").read_text(), re.MULTILINE))
