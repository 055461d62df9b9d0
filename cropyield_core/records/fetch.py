"""Download, read, clean and store the catalogue's yield records."""

import pandas as pd

from cropyield_core.gate import Permit
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication, made_if_missing
from cropyield_core.records.catalogue import sources_in
from cropyield_core.records.des_reader import read_des_table
from cropyield_core.records.download import download
from cropyield_core.records.imported_yields import CATALOGUE
from cropyield_core.records.store import store_yields, stored_yields
from cropyield_core.workspace import Workspace


def fetch_records(permit: Permit, progress: Progress) -> Publication:
    sources = sources_in("yields")
    download(permit, sources, stage(progress, 0, 0.5))
    progress(0.5, "Cleaning the yield records")
    cells = pd.concat(
        read_des_table(permit.workspace.downloads / source.path).assign(source=source.path) for source in sources
    )
    credits = [{"path": source.path, "publisher": source.publisher, "sha256": source.sha256} for source in sources]
    return store_yields(permit, cells, credits)


def fetched_yields(workspace: Workspace, progress: Progress) -> Publication:
    return stored_yields(workspace) or made_if_missing(workspace, CATALOGUE, fetch_records, progress)
