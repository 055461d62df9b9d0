"""Where published yield results are: the workspace's own, and those that ship with the product."""

from cropyield_core.bundled import DATA
from cropyield_core.publication import Publication, current_publication
from cropyield_core.workspace import Workspace

NAME = "results/yields"
SHIPPED = Publication(DATA / NAME)
CAUSES = {
    "own_record": "Its own harvests",
    "surroundings": "Other crops, neighbours and state",
    "area": "Sown area",
    "past_weather": "Weather in past seasons",
}
"""Columns of the forecasts, each with its name in plain words."""


def own_results(workspace: Workspace) -> Publication | None:
    return current_publication(workspace, NAME)


def lacks_newer_records(made: Publication) -> bool:
    """Whether records or results come from only some of the public files that the shipped results come from."""
    own, shipped = ({source["path"] for source in each.manifest["sources"]} for each in (made, SHIPPED))
    return bool(own & shipped) and not shipped <= own


def results_are_current(workspace: Workspace, records: Publication) -> bool:
    own = own_results(workspace)
    return own is not None and own.manifest["records_sha256"] == records.manifest["sha256"]["records"]
