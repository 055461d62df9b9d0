"""Summaries of the weather model's test scores."""

import numpy as np
import pandas as pd

METHODS = ["sg", "gru", "svr", "ridge", "persistence"]
EXTREMES = ["tmax_c", "tmin_c"]


def error_ratios(errors: pd.DataFrame, first_lead: int, last_lead: int) -> pd.DataFrame:
    """By variable: each method's RMSE over climatology's, place by place and then averaged; and range coverage."""
    span = errors[errors.lead.between(first_lead, last_lead)]
    by_place = span.groupby(["variable", "place"]).mean(numeric_only=True)
    ratios = {method: np.sqrt(by_place[f"{method}_mse"] / by_place.climatology_mse) for method in METHODS}
    return pd.DataFrame(ratios).assign(coverage=by_place.coverage).groupby("variable").mean()


def brier_ratios(briers: pd.DataFrame) -> pd.DataFrame:
    """Event by week: the Brier score over climatology's, both averaged over places."""
    mean = briers.groupby(["event", "week"]).mean(numeric_only=True)
    return (mean.sg_brier / mean.climatology_brier).unstack()
