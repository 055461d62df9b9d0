"""Times every command, library call and page, on a state's records, the country's, and ten times the country's.

python -m benchmarks [--sizes ...] [--parts ...] [--folder KEPT]    (Unix only; after `cropyield data fetch`)
"""

import argparse
import tempfile
from pathlib import Path

from benchmarks import calls, crowd, pages
from benchmarks.records import SIZES, stock

PARTS = {
    "fitting": calls.fitting,
    "plain_backtest": calls.plain_backtest,
    "imports": calls.imports,
    "commands": calls.commands,
    "library": calls.library,
    "pages": pages.alone,
    "crowd": crowd.crowd,
}

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--sizes", nargs="+", choices=SIZES, default=SIZES)
parser.add_argument(
    "--parts", nargs="+", choices=PARTS, default=PARTS, help="Without fitting, results are shipped ones."
)
parser.add_argument("--folder", type=Path, help="Keeps the workspaces, and reuses them.")
chosen = parser.parse_args()
with tempfile.TemporaryDirectory() as temporary:
    for size in chosen.sizes:
        workspace = stock((chosen.folder or Path(temporary)) / size, size)
        for part in chosen.parts:
            print(f"\n{size}: {part}", flush=True)
            PARTS[part](workspace)
