"""Observations: the catalogue, downloads, readers, cleaning and the store."""
