"""What every yield model offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import ClassVar, Self

import pandas as pd

from cropyield_core.arrays import Floats


@dataclass
class YieldModel(ABC):
    """The dataclass fields are its parameters. Learned state ends in `_`. `cases.py` makes the tables."""

    slow: ClassVar[bool] = False
    """A slow model is left to `build --full`."""
    seed: int = 0

    def fit(self, cases: pd.DataFrame) -> Self:
        """Learn `observed_t_ha`. A model that is pure arithmetic has nothing to do here."""
        return self

    @abstractmethod
    def predict(self, cases: pd.DataFrame) -> Floats:
        """Yield in t/ha, never negative."""
