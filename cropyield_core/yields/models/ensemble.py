"""A weighted mean of the other models' sowing forecasts, moved by the weather responses."""

from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, ClassVar, Self

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from cropyield_core.arrays import Floats
from cropyield_core.yields.cases import HARVEST, SOWING, latest_year
from cropyield_core.yields.models.catboost_trees import CatBoostTrees
from cropyield_core.yields.models.ecp_iem import EcpIem
from cropyield_core.yields.models.interface import YieldModel
from cropyield_core.yields.models.iof_lstm import IofLstm
from cropyield_core.yields.models.ratio import RatioModel
from cropyield_core.yields.models.ridge import Ridge
from cropyield_core.yields.models.stacnn_bilstm import StacnnBilstm
from cropyield_core.yields.models.xgboost_trees import XGBoostTrees

if TYPE_CHECKING:
    from optuna import Trial

    from cropyield_core.yields.groundwork import Groundwork

HELD_YEARS, _WEIGHING_CASES, _LEAST_CASES = 3, 40_000, 1000


@dataclass
class Ensemble(YieldModel):
    members: ClassVar[dict[str, type[RatioModel]]] = {
        "ridge": Ridge,
        "catboost": CatBoostTrees,
        "xgboost": XGBoostTrees,
    }
    library: ClassVar[str | None] = "xgboost"
    gains_from_weather: ClassVar[bool] = True
    gives_poor_chance: ClassVar[bool] = True
    device: str = "auto"
    evenness: float = 0.6
    """How far the learned weights are drawn towards equal ones. Three years are few to learn them from."""
    weather_memory: float = 0.85
    """How much of the weather's mark on the recent mean is taken back out."""

    def suggest(self, trial: Trial) -> None:
        trial.suggest_float("evenness", 0, 1)
        trial.suggest_float("weather_memory", 0, 2)

    @property
    def reads_weather(self) -> bool:
        return super().reads_weather or self.lead == HARVEST

    @property
    def inputs(self) -> list[str]:
        shared = [column for member in self._new_members() for column in member.inputs]
        return [*dict.fromkeys(shared), "recent_weather", *["season_weather"] * (self.lead == HARVEST)]

    @property
    def device_used(self) -> str:
        return "+".join(sorted({member.device_used for member in self.members_}))

    def read(self, groundwork: Groundwork, cases: pd.DataFrame) -> pd.DataFrame:
        if self.reads_sequences:
            cases = groundwork.features.added_to(cases, SOWING, with_sequences=True)
        if groundwork.weather or self.reads_weather:
            return groundwork.effects().added_to(cases, self.lead == HARVEST)
        return cases.assign(recent_weather=0.0, season_weather=0.0)

    def fit_on(self, groundwork: Groundwork) -> Self:
        self.members_ = [groundwork.fitted(member) for member in self._new_members()]
        held, errors = groundwork.once("held", lambda: _held_years(groundwork.training)), []
        for member in self._new_members() if held else []:
            errors.append(groundwork.once(("held", repr(member)), partial(_held_errors, member, groundwork, *held)))
        even = np.full(len(self.members), 1 / len(self.members))
        self.weights_ = self.evenness * even + (1 - self.evenness) * (best_mix(np.array(errors).T) if errors else even)
        return self

    def predict(self, cases: pd.DataFrame) -> Floats:
        mean = self.weights_ @ [member.predict(cases) for member in self.members_]
        # The networks read the past years' weather for themselves.
        unaware = self.weights_ @ [not member.reads_weather for member in self.members_]
        at_sowing = mean - unaware * self.weather_memory * cases.recent_weather * cases.scale_t_ha
        return np.maximum(at_sowing * (1 + cases.season_weather), 0).to_numpy()

    def insights(self, cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
        return {"weights": pd.DataFrame({"member": list(self.members), "weight": self.weights_.round(3)})}

    def _new_members(self) -> list[RatioModel]:
        return [member(seed=self.seed, device=self.device) for member in self.members.values()]


@dataclass
class FullEnsemble(Ensemble):
    members: ClassVar[dict[str, type[RatioModel]]] = Ensemble.members | {
        "stacnn_bilstm": StacnnBilstm,
        "iof_lstm": IofLstm,
        "ecp_iem": EcpIem,
    }
    slow: ClassVar[bool] = True
    reads_sequences: ClassVar[bool] = True


def best_mix(errors: Floats) -> Floats:
    """Weights, none negative and adding up to 1, for the least squared error. `errors` is by case and member."""
    weights = nnls(
        np.vstack([errors / (np.linalg.norm(errors) + 1e-12), np.ones(errors.shape[1])]), np.r_[0 * errors[:, 0], 1]
    )[0]
    return weights / weights.sum()


def _held_years(training: pd.DataFrame) -> list[pd.DataFrame]:
    """Cases to learn from and later ones to be judged on, or nothing if either are too few."""
    is_late = training.year > latest_year(training) - HELD_YEARS
    parts = [training[~is_late], training[is_late]]
    if min(map(len, parts)) < _LEAST_CASES:
        return []
    return [part.iloc[:: len(part) // _WEIGHING_CASES + 1].reset_index(drop=True) for part in parts]


def _held_errors(member: RatioModel, groundwork: Groundwork, earlier: pd.DataFrame, later: pd.DataFrame) -> Floats:
    correction, weights = member.target(later)
    predicted = member.fit(member.read(groundwork, earlier)).predict_correction(member.read(groundwork, later))
    return ((predicted - correction) * np.sqrt(weights)).to_numpy()
