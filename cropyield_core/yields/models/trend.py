"""Each series' least-squares line, carried forward undamped: the yardstick's reference."""

import numpy as np
import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.yields.models.interface import YieldModel


class Trend(YieldModel):
    def predict(self, cases: pd.DataFrame) -> Floats:
        return np.maximum(cases.trend_t_ha + cases.trend_slope_t_ha * cases.horizon, 0).to_numpy()
