"""Results and records, read once for all visitors. A new publication has a new folder, and so a new key."""

import gc
from contextlib import suppress
from functools import lru_cache

import plotly.graph_objects as go

from cropyield_core.advice.advisor import Field, advise_field
from cropyield_core.crops import current_crop_year
from cropyield_core.errors import CropyieldError
from cropyield_core.places.districts import district_table
from cropyield_core.planning.view import Choice, forecast_view
from cropyield_core.records.dates import today
from cropyield_core.records.store import stored_yields
from cropyield_core.weather.service import DistrictWeather
from cropyield_core.workspace import Workspace
from cropyield_core.yields.cases import SOWING
from cropyield_core.yields.comparison import Comparison
from cropyield_core.yields.observed import Observed
from cropyield_core.yields.outlook import Outlook
from dashboard.charts import styled


def current_outlook() -> Outlook:
    return _first_seen_outlook(Outlook.of(Workspace.open()))


def current_observed() -> Observed | None:
    records = stored_yields(Workspace.open())
    return _first_seen_observed(Observed(records)) if records else None


def preload() -> None:
    """What the first visitor would wait for, while the browser is still starting. A page reports any fault."""
    with suppress(CropyieldError):
        workspace, outlook = Workspace.open(), current_outlook()
        forecast_view(Choice("rice", current_crop_year()), workspace, outlook)
        district_id = district_table().index[0]
        advise_field(workspace, district_id, 1, Field(irrigated=True))
        # Plotly loads each part of a figure on first use.
        styled(go.Figure([go.Scatter(line_width=1, marker_size=1), go.Bar(), go.Waterfall()]), "").to_json()
        DistrictWeather(workspace, district_id).forecast(today())
        Comparison.of(workspace, SOWING).narrowed()
    # What is loaded by now stays, and a collection that walked it would stall a click.
    gc.freeze()


@lru_cache(maxsize=2)
def _first_seen_outlook(outlook: Outlook) -> Outlook:
    return outlook


@lru_cache(maxsize=2)
def _first_seen_observed(observed: Observed) -> Observed:
    return observed
