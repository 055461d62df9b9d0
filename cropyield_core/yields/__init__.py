"""Yield and area forecasts: features, models, ranges, backtests and published results."""
