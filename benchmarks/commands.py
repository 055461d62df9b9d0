"""Wall time and peak memory of commands and library calls, for one state and for the country. Unix only.

python -m benchmarks.commands    (downloads the yield records unless CROPYIELD_MIRROR is set)
"""

import os
import subprocess
import sys
import tempfile
import time
import timeit
from pathlib import Path

from cropyield_core import api
from cropyield_core.gate import changing
from cropyield_core.records.catalogue import sources_in
from cropyield_core.records.des_reader import read_des_table
from cropyield_core.records.store import store_yields
from tests.harness import CROPYIELD

STATE = "Odisha"


def run(label, command, home):
    started = time.perf_counter()
    quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
    process = subprocess.Popen(command, env=os.environ | {"CROPYIELD_HOME": str(home)}, **quiet)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        sys.exit(f"{label} failed")
    print(f"{label:28} {time.perf_counter() - started:7.2f} s {usage.ru_maxrss / 1e6:6.2f} GB", flush=True)


def compare(home, source_file, state):
    plain = [sys.executable, Path(__file__).with_name("plain_script.py")]
    run("data export", [CROPYIELD, "data", "export"], home)
    run("predict", [CROPYIELD, "predict", "--crop=rice", "--year=2026", *[f"--state={name}" for name in state]], home)
    run("  plain script", [*plain, "predict", source_file, *state], home)
    options = {"state": "".join(state) or None, "workspace": api.Workspace.open(home)}
    seconds = min(timeit.repeat(lambda: api.predict("rice", 2026, **options), number=1, repeat=3))
    print(f"{'  api.predict':28} {seconds:7.2f} s")
    run("backtest", [CROPYIELD, "backtest", "--years=2015-2019", "--format=csv"], home)
    run("  plain script", [*plain, "backtest", source_file, *state], home)


def main(folder):
    country, one_state = folder / "country", folder / "state"
    [source] = sources_in("yields")
    source_file = country / "downloads" / source.path
    print("The country")
    run("build, with the fetch", [CROPYIELD, "build"], country)
    compare(country, source_file, [])

    print(STATE)
    with changing(api.Workspace.open(one_state), "set up") as permit:
        store_yields(permit, read_des_table(source_file).query("state == @STATE").assign(source=source.path), [])
    run("build", [CROPYIELD, "build"], one_state)
    compare(one_state, source_file, [STATE])


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
