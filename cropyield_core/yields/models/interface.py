"""What every yield model offers."""

from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, ClassVar, Self

import pandas as pd

from cropyield_core.arrays import Floats
from cropyield_core.tunable import Tunable
from cropyield_core.yields.cases import SOWING

if TYPE_CHECKING:
    from cropyield_core.yields.groundwork import Groundwork


@dataclass
class YieldModel(Tunable, ABC):
    """The dataclass fields are its parameters. Learned state ends in `_`. `cases.py` makes the tables."""

    slow: ClassVar[bool] = False
    """A slow model is left to `build --full`."""
    reads_sequences: ClassVar[bool] = False
    gains_from_weather: ClassVar[bool] = False
    """It uses the weather records where there are any, even if it does not need them."""
    gives_poor_chance: ClassVar[bool] = False
    """From its range. A model with a classifier of its own puts that in `answers`."""
    library: ClassVar[str | None] = None
    """The one that can take its training to a GPU."""
    seed: int = 0
    lead: str = SOWING

    @property
    def reads_weather(self) -> bool:
        return self.reads_sequences

    @property
    def inputs(self) -> list[str]:
        """The columns that it learns from."""
        return []

    @property
    def device_used(self) -> str:
        return "cpu"

    def read(self, groundwork: Groundwork, cases: pd.DataFrame) -> pd.DataFrame:
        """The cases, with whatever further columns it needs."""
        return groundwork.features.added_to(cases, self.lead, self.reads_sequences) if self.reads_weather else cases

    def fit_on(self, groundwork: Groundwork) -> Self:
        key = type(self), self.lead, getattr(self, "device", None)
        return self.learn(groundwork.once(key, lambda: self.prepare(self.read(groundwork, groundwork.training))))

    def fit(self, cases: pd.DataFrame) -> Self:
        return self.learn(self.prepare(cases))

    def prepare(self, cases: pd.DataFrame) -> Any:
        """The cases in the library's own form. Nothing in the search space shapes it, so a study makes it once."""
        return cases

    def learn(self, prepared: Any) -> Self:
        """Learn `observed_t_ha`. A model that is pure arithmetic has nothing to do here."""
        return self

    @abstractmethod
    def predict(self, cases: pd.DataFrame) -> Floats:
        """Yield in t/ha, never negative."""

    def answers(self, cases: pd.DataFrame) -> dict[str, Floats]:
        """`yield_t_ha`, and whatever else the model can tell about each case."""
        return {"yield_t_ha": self.predict(cases)}

    def insights(self, cases: pd.DataFrame) -> dict[str, pd.DataFrame]:
        """Tables that show a fitted model's workings, such as `curves` and `attention`."""
        return {}


def learning_curves(**losses: list[float]) -> pd.DataFrame:
    curves = pd.DataFrame(losses)
    return curves.assign(step=curves.index + 1).melt("step", var_name="part", value_name="loss")
