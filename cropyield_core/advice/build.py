"""From a workspace's records and labelled rows to a recommender's published votes and scores."""

from dataclasses import asdict
from importlib.metadata import version
from typing import Any

import pandas as pd

from cropyield_core.advice import results
from cropyield_core.advice.evaluation import unseen_state_outcomes
from cropyield_core.advice.labelled import labelled_rows
from cropyield_core.advice.models import RECOMMENDERS
from cropyield_core.advice.models.interface import Recommender
from cropyield_core.advice.sowings import Examples, leading_crops, monthly_sowings, weighted_rows
from cropyield_core.advice.votes import top_three_share, vote_table
from cropyield_core.errors import CropyieldError
from cropyield_core.gate import Permit
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication, publish
from cropyield_core.records.fetch import fetch_records
from cropyield_core.records.store import catalogue_yields, records_fingerprint, required_yields
from cropyield_core.tunable import Tuned, tuned_facts
from cropyield_core.weather.results import climate_results
from cropyield_core.workspace import Workspace
from cropyield_core.yields.history import History
from cropyield_core.yields.liveness import last_full_year

LATEST_YEARS, EARLIER_YEARS = 5, 10
_LEAST_ROWS = 30


class SowingRecord:
    """The workspace's records as an earlier period to start from, and a latest one that arrives as new data."""

    def __init__(self, workspace: Workspace, years_back: int = 0) -> None:
        stored = required_yields(workspace)
        records, self.fingerprint = stored.table("records"), records_fingerprint(stored)
        end = last_full_year(History.from_records(records)) + 1 - years_back
        self.latest_years = range(end - LATEST_YEARS, end)
        latest = monthly_sowings(records, self.latest_years)
        earlier = monthly_sowings(records, range(end - LATEST_YEARS - EARLIER_YEARS, end - LATEST_YEARS))
        self.leading, self.latest = leading_crops(latest), weighted_rows(latest)
        self.earlier = weighted_rows(earlier) if len(earlier) >= _LEAST_ROWS else self.latest
        if len(self.latest) < _LEAST_ROWS or self.earlier.crop.nunique() < 2:
            raise CropyieldError("The records hold too few districts and crops to train a recommender on.")
        self.normals = climate_results(workspace).table("normals")

    @classmethod
    def fetched(cls, permit: Permit, progress: Progress) -> SowingRecord:
        # Its votes serve the whole country, so one state's imports are not enough to learn from.
        if catalogue_yields(permit.workspace) is None:
            fetch_records(permit, progress)
        return cls(permit.workspace)

    @property
    def facts(self) -> dict[str, Any]:
        return {
            "records": self.fingerprint,
            "latest_years": [self.latest_years[0], self.latest_years[-1]],
            "versions": {library: version(library) for library in ("scikit-learn", "xgboost", "torch")},
        }


def build_votes(permit: Permit, chosen: str | Tuned, progress: Progress) -> Publication:
    tuned = chosen if isinstance(chosen, Tuned) else None
    name, model = (tuned.label, _tuned_model(tuned)) if tuned else (str(chosen), RECOMMENDERS[str(chosen)]())
    record = SowingRecord.fetched(permit, stage(progress, 0, 0.1))
    labelled, before = labelled_rows(permit.workspace), results.vote_results(permit.workspace)
    progress(0.1, f"Training {name}")
    latest = pd.concat([record.latest, labelled.assign(weight=1.0)])
    model.fit(Examples.of(record.earlier, record.normals), Examples.of(latest, record.normals))
    progress(0.6, "Asking it about every district and month")
    votes, members = vote_table(model.predict, record.normals), model.members()
    earlier_members = before.table("members").set_index("member")[["weight", "accuracy"]]
    facts = {
        **record.facts,
        **tuned_facts(tuned),
        "model": name,
        "parameters": asdict(model),
        "seed": model.seed,
        "device": model.device_,
        "labelled_batches": sorted(set(labelled.batch)),
        "labelled_rows": len(labelled),
    }
    if len(labelled):
        facts["labelled_top_three"] = [top_three_share(table, labelled) for table in (before.table("votes"), votes)]
    members = members.join(earlier_members.add_suffix("_before"), on="member")
    return publish(permit, results.VOTES, {"votes": votes, "members": members}, facts)


def build_scores(permit: Permit, progress: Progress) -> Publication:
    return _test(permit, results.SCORES, {name: model() for name, model in RECOMMENDERS.items()}, progress)


def build_tuned_scores(permit: Permit, tuned: Tuned, progress: Progress) -> Publication:
    """The others are tested again first if they were last tested on other records."""
    records = records_fingerprint(required_yields(permit.workspace))
    if results.score_results(permit.workspace).manifest["records"] != records:
        build_scores(permit, stage(progress, 0, 0.6))
    models = {tuned.label: _tuned_model(tuned)}
    return _test(permit, tuned.scores_name(results.TUNED_PART), models, stage(progress, 0.6, 1))


def _tuned_model(tuned: Tuned) -> Recommender:
    return RECOMMENDERS[tuned.model](**tuned.parameters)


def _test(permit: Permit, name: str, models: dict[str, Recommender], progress: Progress) -> Publication:
    record = SowingRecord.fetched(permit, stage(progress, 0, 0.02))
    outcomes, runs = unseen_state_outcomes(
        models, (record.earlier, record.latest), record.leading, record.normals, progress=stage(progress, 0.02, 1)
    )
    facts = {
        **record.facts,
        "parameters": {name: asdict(model) for name, model in models.items()},
        "devices": {name: model.device_ for name, model in models.items()},
    }
    return publish(permit, name, {"outcomes": outcomes, "runs": runs}, facts)
