"""Each paper under its own protocol."""

PAPERS = {"dynamic_sg_skrdx": "cropyield_core.papers.dynamic_sg_skrdx:reproduce"}
"""Each function takes a permit, a budget and a progress callback. It is imported on use, since it needs torch."""
