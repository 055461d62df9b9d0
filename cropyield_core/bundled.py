"""Where the files that ship with the product are, in a wheel and in a checkout."""

from pathlib import Path

_PACKAGE = Path(__file__).resolve().parent
ROOT = _PACKAGE / "bundle" if (_PACKAGE / "bundle").is_dir() else _PACKAGE.parent
ASSETS = ROOT / "assets"
DATA = ROOT / "data"
