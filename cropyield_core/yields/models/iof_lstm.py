"""IOF-LSTM over a series' past yields and seasons."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.yields.models.network import RegressionNetwork
from cropyield_core.yields.weather_features import SEQUENCE_COLUMNS, sequences_of

if TYPE_CHECKING:
    from optuna import Trial


@dataclass
class IofLstm(RegressionNetwork):
    optimiser: str = "iof"
    hidden: int = 32
    layers: int = 1
    dense_layers: int = 2

    def suggest(self, trial: Trial) -> None:
        super().suggest(trial)
        trial.suggest_int("hidden", 8, 96, log=True)
        trial.suggest_int("layers", 1, 3)
        trial.suggest_int("dense_layers", 1, 4)

    @property
    def inputs(self) -> list[str]:
        return self.features + [column for column in SEQUENCE_COLUMNS if column.startswith("district/")]

    def sequence(self, cases: pd.DataFrame) -> Floats:
        from cropyield_core.networks.maxout import PADDING

        return np.nan_to_num((sequences_of(cases)[:, 0] + 1) / 2, nan=PADDING)

    def network(self, sequence: Floats, context: Floats) -> Any:
        from cropyield_core.networks.maxout import MaxoutNetwork

        shape = (self.hidden, self.layers, self.dense_layers, self.dropout)
        return MaxoutNetwork(sequence.shape[2], context.shape[1], "lstm", *shape)
