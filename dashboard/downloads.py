"""CSV downloads."""

from collections.abc import Callable

import pandas as pd
import streamlit as st

from cropyield_core.exports import marked, to_csv
from cropyield_core.workspace import Workspace


def csv_button(label: str, name: str, make_rows: Callable[[], pd.DataFrame]) -> None:
    """The file is made only when the button is pressed."""
    workspace = Workspace.open()
    st.download_button(
        label,
        lambda: to_csv(marked(make_rows(), workspace)),
        f"generated_{name}.csv" if workspace.generated else f"{name}.csv",
        "text/csv",
        icon=":material/download:",
        on_click="ignore",
    )
