import datetime

import streamlit as st

from cropyield_core.records.catalogue import sources_in
from cropyield_core.records.store import catalogue_yields, stored_yields
from cropyield_core.workspace import Workspace
from cropyield_core.yields.results import lacks_newer_records, own_results, results_are_current
from dashboard.data_sections import show_cleaning, show_coverage, show_sources
from dashboard.import_section import offer_import, show_imports
from dashboard.job_widgets import job_button, show_jobs
from dashboard.loading import current_outlook
from dashboard.tabs import show_tabs_apart

workspace = Workspace.open()
records, results, has_catalogue = stored_yields(workspace), own_results(workspace), catalogue_yields(workspace)

st.title("Data", anchor=False)
# The buttons are made before anything is read, since they mend damaged files.
status = st.container()
with st.container(horizontal=True):
    job_button("Build again" if results else "Build" if records else "Download and build", "build", primary=not results)
    if not workspace.generated:
        if records:
            job_button(f"Download the {'yields again' if has_catalogue else 'public yields'}", "fetch", only="yields")
        job_button("Download the weather records", "fetch", only="weather")
with st.container():
    show_jobs()

if records is None:
    size_mb = sum(source.size_bytes for source in [*sources_in("yields"), *sources_in("official")]) / 1e6
    status.write(
        "The map is showing the forecasts that ship with cropyield. To see observed yields and each district's "
        f"history, download the records ({size_mb:.0f} MB or more, from the internet or your mirror) "
        "and build from them."
    )
elif lacks_newer_records(records):
    status.warning(
        "Newer public records exist than those in this workspace, so the map shows the shipped forecasts. "
        "Download the yields and the weather again, and then build."
    )
elif results is None or lacks_newer_records(results):
    status.write("The records are here. The map shows the shipped forecasts until a build finishes.")
else:
    made = datetime.datetime.fromisoformat(results.manifest["made"]).astimezone()
    status.write(f"The map is showing forecasts built in this workspace on {made:%d %B %Y}.")
    if not results_are_current(workspace, records):
        status.warning("The records have changed since then. Build again to use them.")

st.header("Your own files", anchor=False)
with st.container():
    offer_import()
    show_imports(workspace)
    if records and records != has_catalogue and not results_are_current(workspace, records):
        job_button("Build the forecasts from them", "build", primary=True)

st.header("About the records", anchor=False)
parts = {
    "Sources and credits": lambda: show_sources(workspace),
    "Coverage": lambda: show_coverage(current_outlook(), workspace),
    "Cleaning report": lambda: show_cleaning(records, workspace),
}
show_tabs_apart(parts, "about")
