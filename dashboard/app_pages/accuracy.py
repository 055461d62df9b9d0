from typing import Any

import streamlit as st

from cropyield_core.crops import crop_name
from cropyield_core.yields.scores import YARDSTICK_CROPS, yardstick
from dashboard.loading import current_outlook
from dashboard.text import counted, span_label

outlook = current_outlook()
manifest, scores = outlook.leading.manifest, outlook.scores

st.title("How good are the forecasts?", anchor=False)
if scores is None or scores.empty:
    st.info("This workspace has too few records to test the models on. That takes at least six years of them.")
    st.stop()
st.write(
    f"Each year from {span_label(manifest['test_years'])} was forecast from earlier records alone, at sowing time, "
    f"for every district, crop and season with at least 1,000 ha. The map uses **{manifest['model']}**."
)
horizons = sorted(scores.horizon.unique().tolist())
horizon = st.segmented_control(
    "Years ahead of the last record", horizons, default=1, required=True, key="horizon", bind="query-params"
)
scores = scores[scores.horizon == horizon]
number = st.column_config.NumberColumn
columns: dict[str, Any] = {
    "model": "Model",
    "crop": "Crop",
    "score": number("Error against trend", format="%.3f"),
    "rmse_t_ha": number("RMSE, t/ha", format="%.3f"),
    "median_error_share": number("Typical error", format="%.0f%%", help="The median, as a share of the harvest."),
    "coverage": number("80% range held", format="%.1f%%"),
    "rows": number("Harvests tested", format="%,d"),
}

st.header(f"Models, {counted(horizon, 'year')} ahead", anchor=False)
st.caption(
    "Each crop's root mean square error (RMSE) over that of a straight-line trend, averaged over the main crops. "
    "Below 1 beats the trend."
)
models = yardstick(scores).sort_values("score")
st.dataframe(models.assign(coverage=100 * models.coverage).filter(columns), column_config=columns, hide_index=True)

st.header(f"Main crops, with {manifest['model']}", anchor=False)
crops = scores[(scores.model == manifest["model"]) & ~scores.annual & scores.crop.isin(YARDSTICK_CROPS)]
crops = crops.assign(
    crop=crops.crop.map(crop_name),
    score=crops.rmse_t_ha / crops.trend_rmse_t_ha,
    median_error_share=100 * crops.median_error_share,
    coverage=100 * crops.coverage,
)
st.dataframe(crops.drop(columns="model").filter(columns), column_config=columns, hide_index=True, height="content")
