"""Normals, past seasons, the SG forecaster and the NASA POWER client."""
