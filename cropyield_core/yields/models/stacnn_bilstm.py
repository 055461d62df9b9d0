"""STACNN-BiLSTM over a grid of places (the district, its surroundings, its state) and years."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.yields.models.network import RegressionNetwork, with_presence
from cropyield_core.yields.season_weather import PLACES
from cropyield_core.yields.weather_features import STEPS, sequences_of

if TYPE_CHECKING:
    from optuna import Trial


@dataclass
class StacnnBilstm(RegressionNetwork):
    most_cases: int = 60_000
    epochs: int = 2
    learning_rate: float = 0.005
    filters: int = 8
    hidden: int = 8
    activation: str = "gelu"

    def suggest(self, trial: Trial) -> None:
        super().suggest(trial)
        trial.suggest_int("filters", 4, 32, log=True)
        trial.suggest_int("hidden", 4, 32, log=True)
        trial.suggest_categorical("activation", ["relu", "leaky_relu", "prelu", "gelu"])

    def sequence(self, cases: pd.DataFrame) -> Floats:
        return with_presence(sequences_of(cases))

    def network(self, sequence: Floats, context: Floats) -> Any:
        from cropyield_core.networks.stacnn import Shape, StacnnNetwork

        # Unpooled, a step stays one year, and so its attention can be read.
        dense, lstm = (self.filters, 2 * self.hidden), (self.hidden, self.hidden)
        shape = Shape((self.filters,) * 2, 1, dense, lstm, (32, 16), self.activation, self.dropout)
        return StacnnNetwork(len(PLACES), sequence.shape[3], context.shape[1], shape)

    def insights(self, cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
        import torch

        network: Any = self.trained_.network.eval()
        with torch.no_grad():
            _, spatial, temporal = network.attend(*map(network.output.weight.new_tensor, self.arrays(cases)))
        weights = np.vstack([spatial.mean(dim=0).cpu(), temporal.mean(dim=0).cpu()])
        table = pd.DataFrame(weights, [*(f"spatial: {place}" for place in PLACES), "temporal"], STEPS)
        return super().insights(cases) | {"attention": table.reset_index(names="gate")}
