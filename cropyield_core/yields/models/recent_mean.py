"""Each series' mean, with weights that halve every two years."""

import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.yields.models.interface import YieldModel


class RecentMean(YieldModel):
    def predict(self, cases: pd.DataFrame) -> Floats:
        return cases.recent_mean_t_ha.to_numpy()
