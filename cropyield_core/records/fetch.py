"""Download the catalogue, then read, clean and store its yield records."""

from collections.abc import Sequence

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.gate import Permit
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication
from cropyield_core.records.catalogue import Source, sources_in
from cropyield_core.records.des_reader import read_des_table
from cropyield_core.records.download import download
from cropyield_core.records.store import store_yields


def fetch_records(permit: Permit, progress: Progress, also: Sequence[Source] = ()) -> Publication:
    """The yield records are stored before `also` is downloaded, so that a failure there does not cost them."""
    if permit.workspace.generated:
        raise CropyieldError("This is the demo workspace. Real records are never mixed with generated ones.")
    sources = sources_in("yields")
    own = stage(progress, 0, 0.3 if also else 1)
    download(permit, sources, stage(own, 0, 0.5))
    own(0.5, "Cleaning the yield records")
    cells = pd.concat(
        read_des_table(permit.workspace.downloads / source.path).assign(source=source.path) for source in sources
    )
    credits = [{"path": source.path, "publisher": source.publisher, "sha256": source.sha256} for source in sources]
    stored = store_yields(permit, cells, credits)
    download(permit, also, stage(progress, 0.3, 1))
    return stored
