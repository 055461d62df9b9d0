import streamlit as st

from cropyield_core.crops import current_crop_year
from cropyield_core.planning.layers import LAYERS, layer_of
from cropyield_core.planning.view import forecast_view, observed_view
from cropyield_core.workspace import Workspace
from dashboard.job_widgets import offer_download
from dashboard.loading import current_observed, current_outlook
from dashboard.outlook.panels import district_panel, summary_panel
from dashboard.outlook.pickers import OBSERVED, pick
from dashboard.outlook.profile import show_profile
from dashboard.outlook.tabs import show_tabs

workspace, outlook, observed = Workspace.open(), current_outlook(), current_observed()
heading = st.container(gap="xxsmall")
choice, shown, district_id = pick(outlook, observed)
subject = "observed yield" if shown == OBSERVED else LAYERS[shown][0]
heading.title(choice.title(subject), anchor=False)

if shown != OBSERVED:
    view = forecast_view(choice, workspace, outlook)
elif observed:
    view, shown = observed_view(choice, workspace, outlook, observed), "yield"
else:
    offer_download("Observed yields are the publisher's records, which cropyield does not carry.")
    st.stop()

basis = ""
if view.is_forecast and not view.in_view.empty:
    basis = f"{view.records_note} " + (f":orange[**{view.weather_note}**]" if choice.what_if else view.weather_note)
heading.markdown(f"{basis} {view.measure_note}")
if view.is_forecast and outlook.years[-1] < current_crop_year():
    heading.warning("These forecasts end before the current crop year. Build new ones on the Data page.")

left, right = st.columns([5, 3], gap="medium")
with left:
    show_tabs(view, shown, layer_of(view, shown), district_id)
with right.container(border=True, key="panel"):
    if district_id is None:
        summary_panel(view)
    else:
        district_panel(view, district_id, observed)
if view.is_forecast and district_id is not None and district_id in view.figures.index:
    show_profile(view, district_id)
