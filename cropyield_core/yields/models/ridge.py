"""Ridge regression on the ratio to the recent mean: a smooth counterweight to the trees."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Self

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.yields.models.ratio import RatioModel

if TYPE_CHECKING:
    from optuna import Trial


@dataclass
class Ridge(RatioModel):
    penalty: float = 0.2
    """For each case, so that it means the same on few records as on many."""

    def suggest(self, trial: Trial) -> None:
        trial.suggest_float("penalty", 1e-3, 5, log=True)

    def dataset(self, cases: pd.DataFrame, correction: pd.Series, weights: pd.Series) -> Any:
        table = self.smooth_inputs(cases).iloc[:: len(cases) // 20_000 + 1]
        low, middle, high = table.quantile([0.01, 0.5, 0.99]).to_numpy(np.float32)
        self.scaling_ = low, middle, high, table.clip(low, high, axis="columns").std().to_numpy(np.float32) + 1e-6
        design, share = self._design(cases), (weights / weights.sum()).to_numpy(np.float32)
        weighted = design.T * share
        return self.scaling_, (weighted @ design).astype(float), weighted @ correction.to_numpy(np.float32)

    def learn(self, prepared: Any) -> Self:
        self.scaling_, spread, together = prepared
        penalties = np.r_[0, np.full(len(together) - 1, self.penalty)]
        self.coefficients_ = np.linalg.solve(spread + np.diag(penalties), together)
        return self

    def predict_correction(self, cases: pd.DataFrame) -> Floats:
        return (self._design(cases) @ self.coefficients_.astype(np.float32)).astype(float)

    def _design(self, cases: pd.DataFrame) -> Floats:
        """Each input, a bend at its median, and how it changes with the horizon and with the state's swings."""
        low, middle, high, spread = self.scaling_
        inputs = self.smooth_inputs(cases).to_numpy(np.float32)
        scaled = np.nan_to_num((np.clip(inputs, low, high) - middle) / spread)
        nearness = 2 / cases[["horizon"]].to_numpy(np.float32) - 1
        swing = scaled[:, [self.features.index("state_past_error")]].clip(-2, 2) / 2
        return np.hstack([np.ones_like(nearness), scaled, np.abs(scaled), scaled * nearness, scaled * swing])
