from functools import partial
from typing import Any, BinaryIO

import streamlit as st

from cropyield_core.advice import labelled
from cropyield_core.advice.api import recommender_weights
from cropyield_core.advice.results import vote_results
from cropyield_core.jobs.runner import start_job
from cropyield_core.wording import counted
from cropyield_core.workspace import Workspace
from dashboard.access import act, action_button, session_workspace
from dashboard.job_widgets import job_button, show_jobs
from dashboard.text import literal, span_label

workspace = Workspace.open()
manifest, batches = vote_results(workspace).manifest, labelled.labelled_batches(workspace)


def add_and_retrain(workspace: Workspace, file: BinaryIO) -> None:
    labelled.store_labelled(workspace, file)
    start_job(workspace, "train_recommender")


st.title("Teach the crop recommender", anchor=False)
st.write(
    f"Farmers' advice draws on **{literal(manifest['model'])}**, trained on {manifest['made'][:10]}. Its new data is "
    f"what districts sowed from {span_label(manifest['latest_years'])}, and "
    f"{counted(manifest['labelled_rows'], 'labelled row')}."
)
show_jobs("train_recommender", with_success=False)
if manifest["labelled_rows"]:
    before, after = manifest["labelled_top_three"]
    st.metric(
        "Labelled rows whose crop is in its top three", f"{after:.0%}", f"{after - before:+.0%} in the last training"
    )
    st.caption("It has learned from these rows, so this shows that they were taken in, not how well it generalises.")

weights = recommender_weights(workspace=workspace).drop(columns="notice", errors="ignore").dropna(axis=1, how="all")
if not weights.empty:
    st.header("Members", anchor=False)
    st.caption(
        "A member's weight is its G-mean on the new data of states that it was not trained on. Accuracy is the share "
        "of that sowing which its first choice names. For each query, only members that are accurate nearby vote."
    )
    names = {
        "weight": "Weight",
        "weight_before": "Weight before",
        "accuracy": "Accuracy",
        "accuracy_before": "Accuracy before",
    }
    columns: dict[str, Any] = {key: st.column_config.NumberColumn(name, format="%.4f") for key, name in names.items()}
    st.dataframe(weights, column_config=columns | {"member": "Member", "parameters": "Tuned to"}, hide_index=True)

st.header("Labelled rows", anchor=False)
st.write(
    "A row says that a crop belongs in a district in a month, and weighs as much as that district's whole record for "
    "the month. Retraining takes about a minute, and downloads the yield records (3.4 MB) if they are not here."
)
st.download_button("Get a template", labelled.TEMPLATE, "labelled_rows.csv", "text/csv", on_click="ignore")
upload = st.file_uploader(
    "A table with state, district, month and crop",
    max_upload_size=labelled.MAX_FILE_BYTES // 10**6,
    disabled=session_workspace().read_only,
    width=600,
)
if upload and action_button("Add and retrain", type="primary"):
    act(partial(add_and_retrain, file=upload))
for batch in batches.itertuples():
    row = st.container(horizontal=True, vertical_alignment="center")
    row.markdown(f"{literal(batch.file)}: {counted(batch.rows, 'row')}", width="content")
    with row:
        if action_button("Remove", key=f"remove-{batch.batch}"):
            act(partial(labelled.drop_labelled, batch=batch.batch))
if set(batches.batch) != set(manifest["labelled_batches"]):
    st.warning("The labelled rows have changed since the recommender was trained.")
    job_button("Retrain", "train_recommender")
