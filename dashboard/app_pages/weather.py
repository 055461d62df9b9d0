import pandas as pd
import streamlit as st

from cropyield_core.language import tr, translatable
from cropyield_core.places.districts import district_table
from cropyield_core.records.dates import today
from cropyield_core.weather.results import model_results
from cropyield_core.weather.service import DistrictWeather
from cropyield_core.workspace import Workspace
from dashboard.access import session_workspace
from dashboard.district_picker import pick_district
from dashboard.downloads import csv_button
from dashboard.job_widgets import job_button, offer_download, show_jobs
from dashboard.language_picker import choose_one
from dashboard.weather_sections import (
    show_caveats,
    show_charts,
    show_date_line,
    show_risks,
    show_skill,
    show_week_cards,
)

COMING, LATEST = translatable("Next 30 days"), translatable("Last forecast made")
REPLAY = translatable("Replay a past date")
YEAR, MONTH = pd.Timedelta(days=366), pd.Timedelta(days=30)

workspace = Workspace.open()
st.title(tr("Weather for the next 30 days"), anchor=False)
with st.container(width=480):
    district_id = pick_district(tr("Your district"))
if district_id is None:
    st.write(tr("Pick your district to see its temperature, rain and humidity, and how far to trust them."))
    st.stop()

place, district = district_table().loc[district_id], DistrictWeather(workspace, district_id)
forecast = district.forecast(today())
with st.container(horizontal=True, vertical_alignment="center"):
    views = [COMING, REPLAY] if forecast.is_forecast else [COMING, LATEST, REPLAY]
    view = choose_one(tr("View"), {view: tr(view) for view in views}, "view", COMING, label_visibility="collapsed")
    if may_fetch := not session_workspace().read_only:
        where = {"district": place.district, "state": place.state}
        job_button(tr("Get the latest weather"), "update_weather", not forecast.is_forecast, **where)
        st.caption(tr("From NASA POWER, over the internet."), width="content")
if may_fetch:
    show_jobs("update_weather", with_success=False)

if view == LATEST:
    latest = district.latest()
    if latest is None:
        st.info(tr("No forecast has been made for this district yet. Get the latest weather to make one."))
        st.stop()
    forecast = latest
elif view == REPLAY:
    last = district.last_observed
    if last is None:
        offer_download(tr("A replay needs past observations. Get the latest weather above, or the weather records."))
        st.stop()
    first = min(daily.index[0] for daily in district.series.values()) + YEAR
    issued = st.date_input(tr("Forecast as of"), max(first, last - MONTH), first, last, format="DD/MM/YYYY", width=200)
    st.caption(tr("It reads no observation after this date. The model may have been trained on these years, though."))
    forecast = district.forecast(pd.Timestamp(issued))

show_date_line(forecast)
show_caveats(forecast)
show_week_cards(forecast)
show_risks(forecast)
days = forecast.days.assign(observed=district.outcome(forecast)) if view == REPLAY else forecast.days
show_charts(forecast, days)
about = {"state": place.state, "district": place.district, "issued": forecast.issued}
name = f"{'forecast' if forecast.is_forecast else 'normals'}_{district_id}_{forecast.issued:%Y-%m-%d}"
with st.container(horizontal=True):
    csv_button(tr("Download the days (CSV)"), f"daily_{name}", lambda: days.assign(**about))
    csv_button(tr("Download the weeks (CSV)"), f"weekly_{name}", lambda: forecast.weeks.assign(**about))
st.page_link("app_pages/advice.py", label=tr("What should I sow?"), icon=":material/agriculture:")
show_skill(model_results(workspace))
