"""What tuning asks of a model, and the record of a tuned one that is in use."""

import hashlib
import json
from dataclasses import asdict, dataclass
from typing import TYPE_CHECKING, Any, Self

from cropyield_core.errors import CropyieldError
from cropyield_core.publication import Publication, current_publication
from cropyield_core.workspace import Workspace

if TYPE_CHECKING:
    from optuna import Trial


class Tunable:
    def suggest(self, trial: Trial) -> None:
        """Declare the search space by asking `trial` for fields by name. It must hold their defaults."""

    @classmethod
    def has_search_space(cls) -> bool:
        return cls.suggest is not Tunable.suggest


@dataclass(frozen=True)
class Tuned:
    """It stands in the manifest of the results that it made, so both change in the same step."""

    model: str
    parameters: dict[str, Any]
    study: str
    trial: int

    @classmethod
    def behind(cls, workspace: Workspace, results: str) -> Self | None:
        return cls.of(current_publication(workspace, results))

    @classmethod
    def of(cls, results: Publication | None) -> Self | None:
        """Damaged results name none, so that a build can still mend them."""
        try:
            facts = results.manifest.get("tuned") if results else None
        except CropyieldError:
            return None
        return cls(**facts) if facts else None

    @property
    def label(self) -> str:
        return f"{self.model}_tuned"

    def scores_name(self, part: str) -> str:
        """Its tests are published apart from other settings', and are shown only while it is in use."""
        key = hashlib.sha256(json.dumps([self.model, self.parameters], sort_keys=True).encode()).hexdigest()[:12]
        return f"results/tuned/{key}-{part}"

    def scores(self, workspace: Workspace, part: str) -> Publication | None:
        return current_publication(workspace, self.scores_name(part))


def tuned_facts(tuned: Tuned | None) -> dict[str, Any]:
    return {"tuned": asdict(tuned)} if tuned else {}
