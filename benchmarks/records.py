"""A fresh workspace with the yield records of the usual one."""

import tempfile
from contextlib import contextmanager

from cropyield_core.gate import changing
from cropyield_core.places.districts import district_table
from cropyield_core.publication import publish
from cropyield_core.records.imported_yields import CATALOGUE
from cropyield_core.records.store import required_yields
from cropyield_core.workspace import Workspace


@contextmanager
def workspace_of(state=None):
    records = required_yields(Workspace.open()).table("records")
    with tempfile.TemporaryDirectory() as home:
        with changing(Workspace.open(home), "set up") as permit:
            kept = records[records.district_id.map(district_table().state) == state] if state else records
            publish(permit, CATALOGUE, {"records": kept}, {})
        yield permit.workspace
