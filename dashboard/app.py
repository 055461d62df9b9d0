"""The page list, and the frame that every page shares."""

import streamlit as st

from cropyield_core.bundled import ASSETS
from cropyield_core.errors import CropyieldError
from cropyield_core.language import ENGLISH, machine_notice, speaking, tr
from cropyield_core.workspace import GENERATED_NOTICE, Workspace
from dashboard.access import offer_sign_in
from dashboard.language_picker import pick_language
from dashboard.text import literal

st.set_page_config(page_icon=ASSETS / "icon.svg", layout="wide")
st.logo(ASSETS / "logo.svg", size="large")
farmer_pages = [
    st.Page("app_pages/advice.py", title="What to sow", icon=":material/agriculture:"),
    st.Page("app_pages/weather.py", title="Weather", icon=":material/partly_cloudy_day:"),
]
operator_pages = [
    st.Page("app_pages/models.py", title="Compare models", icon=":material/target:"),
    st.Page("app_pages/tuning.py", title="Tune", icon=":material/tune:"),
    st.Page("app_pages/recommender.py", title="Recommender", icon=":material/school:"),
    st.Page("app_pages/data.py", title="Data", icon=":material/database:"),
]
page = st.navigation(
    [
        st.Page("app_pages/home.py", title="Home", icon=":material/home:", default=True),
        st.Page("app_pages/yield_map.py", title="Yield map", icon=":material/map:", url_path="map"),
        *farmer_pages,
        *operator_pages,
    ],
    position="top",
)
st.set_page_config(page_title=f"{page.title} · cropyield")
with speaking(pick_language() if page in farmer_pages else ENGLISH):
    try:
        if notice := machine_notice():
            st.caption(notice)
        if Workspace.open().generated:
            st.warning(tr(GENERATED_NOTICE), icon=":material/science:")
        if page in operator_pages:
            offer_sign_in()
        page.run()
    except CropyieldError as error:
        st.error(literal(str(error)))
