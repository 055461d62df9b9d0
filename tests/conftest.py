import os
import shutil
from contextlib import closing
from dataclasses import replace

import pytest
from hypothesis import settings
from playwright.sync_api import expect

from cropyield_core.jobs.runner import list_jobs, stop_job
from cropyield_core.records.cleaning import clean_yields
from cropyield_core.sample import generate_months, generate_yields
from cropyield_core.workspace import Workspace
from cropyield_core.yields.build import build
from tests.harness import CHROMIUM, chromium, free_port
from tests.postgres import PG_CTL
from tests.power_server import power_server
from tests.rows import stocked

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")
expect.set_options(timeout=30_000)

PROGRAMS = {
    "Chromium": CHROMIUM,
    "PostgreSQL": PG_CTL,
}


def pytest_configure(config):
    # On tables this small, and beside a browser, threads cost more than they give.
    os.environ.update(OMP_NUM_THREADS="1")
    config.addinivalue_line("markers", "needs(program): skips where the program is missing, except in CI")


def pytest_runtest_setup(item):
    for marker in item.iter_markers("needs"):
        if not PROGRAMS[marker.args[0]]:
            (pytest.fail if os.environ.get("CI") else pytest.skip)(f"{marker.args[0]} is not installed")


@pytest.fixture(autouse=True)
def workspace(tmp_path, monkeypatch):
    """No test can reach the user's own workspace or mirror, or NASA's server."""
    monkeypatch.setenv("CROPYIELD_HOME", str(tmp_path / "home"))
    monkeypatch.delenv("CROPYIELD_MIRROR", raising=False)
    monkeypatch.delenv("CROPYIELD_READ_ONLY", raising=False)
    monkeypatch.setenv("CROPYIELD_POWER_URL", f"http://127.0.0.1:{free_port()}/")
    yield (opened := Workspace.open())
    for job in list_jobs(opened):
        if job.state == "running":
            stop_job(opened, job)


@pytest.fixture
def power(workspace, monkeypatch):
    with power_server() as server:
        monkeypatch.setenv("CROPYIELD_POWER_URL", server.url)
        yield server


@pytest.fixture(scope="session")
def planted_cells():
    return generate_yields(seed=1, states=["Punjab", "Maharashtra"], years=range(2008, 2020))


@pytest.fixture(scope="session")
def sample_cells(planted_cells):
    return planted_cells.drop(columns="drought")


@pytest.fixture(scope="session")
def sample_months(planted_cells):
    return generate_months(planted_cells)


@pytest.fixture(scope="session")
def sample_records(sample_cells):
    return clean_yields(sample_cells).records


@pytest.fixture(scope="session")
def built_once(tmp_path_factory, planted_cells):
    generated = stocked(replace(Workspace.open(tmp_path_factory.mktemp("built")), generated=True), planted_cells)
    build(generated)
    return generated


@pytest.fixture
def built(workspace, built_once):
    """The test's own workspace, holding generated records and their results."""
    shutil.copytree(built_once.root, workspace.root)
    return Workspace.open()


@pytest.fixture(scope="session")
def long_cells():
    """Few series, and years enough for three validation folds."""
    cells = generate_yields(seed=1, states=["Punjab", "Haryana"], years=range(2004, 2020))
    return cells[cells.crop.isin(["wheat", "soybean"])]


@pytest.fixture
def tunable(workspace, long_cells):
    """The fewest years that can be tuned on."""
    return stocked(workspace, long_cells[long_cells.year >= "2011"])


@pytest.fixture
def untested_builds(monkeypatch):
    """The backtest is most of a build's time."""
    monkeypatch.setattr("cropyield_core.yields.trial.Trial.run", lambda *arguments: None)


@pytest.fixture(scope="module")
def browser():
    with chromium() as launched:
        yield launched


@pytest.fixture
def page(browser):
    """Every test also proves that its pages raised no error and asked nothing of the outside."""
    requests, errors = [], []
    with closing(browser.new_context(viewport={"width": 1440, "height": 900})) as context:
        context.on("request", lambda request: requests.append(request.url))
        context.on("weberror", lambda error: errors.append(error.error))
        yield context.new_page()
    # A test can stop its server while the page is still loading its parts.
    assert [error for error in errors if not error.message.startswith("Failed to fetch")] == []
    assert [url for url in requests if not url.startswith(("http://127.0.0.1:", "data:", "blob:"))] == []
