"""The Streamlit dashboard. Pages read results and start jobs; they never fit a model."""
