import streamlit as st

from cropyield_core.crops import current_crop_year
from dashboard.district_map import district_map
from dashboard.district_picker import open_district
from dashboard.job_widgets import offer_download
from dashboard.loading import current_observed, current_outlook
from dashboard.map_panels import basis_note, district_panel, summary_panel
from dashboard.map_pickers import pick
from dashboard.map_table import show_table
from dashboard.map_view import forecast_view, observed_view, yield_layer

outlook, observed = current_outlook(), current_observed()
heading = st.container(gap="xxsmall")
choice, district_id = pick(outlook, observed)
heading.title(choice.title, anchor=False)

if choice.is_forecast:
    view = forecast_view(choice, outlook)
elif observed:
    view = observed_view(choice, observed)
else:
    offer_download("Observed yields are the publisher's records, which cropyield does not carry.")
    st.stop()

heading.markdown(basis_note(view))
if choice.is_forecast and outlook.years[-1] < current_crop_year():
    heading.warning("These forecasts end before the current crop year. Build new ones on the Data page.")

left, right = st.columns([5, 3], gap="medium")
map_tab, table_tab = left.tabs(["Map", "Table"], key="view", on_change="rerun")
if table_tab.open:
    with table_tab:
        show_table(view)
else:
    with map_tab:
        description = f"Map of {choice.title}. The Table tab has the same figures."
        district_map(yield_layer(view), choice.state, district_id, description, open_district)
with right.container(border=True, key="panel"):
    if district_id is None:
        summary_panel(view, outlook)
    else:
        district_panel(view, district_id, outlook, observed)
