"""The advice functions of `cropyield_core.api`."""

from dataclasses import dataclass

import pandas as pd

from cropyield_core.advice import wording
from cropyield_core.advice.advisor import Advice, Field, advise_field
from cropyield_core.advice.card import calendar_rows, card_html
from cropyield_core.advice.results import vote_results
from cropyield_core.advice.soil import Entry, Soil
from cropyield_core.advice.table import advice_rows
from cropyield_core.advice.windows import read_month
from cropyield_core.errors import CropyieldError
from cropyield_core.exports import marked
from cropyield_core.language import ENGLISH, machine_notice, speaking
from cropyield_core.places.districts import resolve_district
from cropyield_core.workspace import Workspace


@dataclass(frozen=True)
class CropAdvice:
    crops: pd.DataFrame
    """The best first. Empty when nothing is worth sowing."""
    notes: list[str]
    calendar: pd.DataFrame
    """Each crop's rank in each month, or 0."""
    card_html: str

    @classmethod
    def of(cls, advice: Advice) -> CropAdvice:
        notes = [machine_notice(), *wording.month_notes(advice), *wording.soil_notes(advice.field)]
        notes += wording.footnotes(advice)
        calendar = pd.DataFrame.from_dict(calendar_rows(advice), orient="index", columns=list(advice.calendar))
        return cls(advice_rows(advice), list(filter(None, notes)), calendar.rename_axis("crop"), card_html(advice))


def advise(
    district: str,
    month: int | str,
    *,
    irrigated: bool,
    state: str | None = None,
    n: Entry = None,
    p: Entry = None,
    k: Entry = None,
    ph: Entry = None,
    oxides: bool = False,
    acres: float | None = None,
    hectares: float | None = None,
    language: str = ENGLISH,
    workspace: Workspace | None = None,
) -> CropAdvice:
    """What to sow. `n`, `p` and `k` are in kg/ha or are ratings; with `oxides`, P and K are P2O5 and K2O."""
    if acres is not None and hectares is not None:
        raise CropyieldError("Give the field's size in acres or in hectares, not both.")
    size = next(size for size in (acres, hectares, 1) if size is not None)
    with speaking(language):
        field = Field(irrigated, size, hectares is None, Soil.read(n, p, k, ph, oxides))
        district_id = resolve_district(state, district)
        return CropAdvice.of(advise_field(workspace or Workspace.open(), district_id, read_month(str(month)), field))


def recommender_weights(*, workspace: Workspace | None = None) -> pd.DataFrame:
    """Each member's weight and accuracy, now and before the last training."""
    workspace = workspace or Workspace.open()
    rows = vote_results(workspace).table("members")
    return marked(rows[["member", "weight", "weight_before", "accuracy", "accuracy_before", "parameters"]], workspace)
