"""Reading published forecasts. Nothing here fits a model."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.places.districts import with_place_names
from cropyield_core.publication import Publication, current_publication
from cropyield_core.records.checks import SERIES
from cropyield_core.weather.departures import month_labels, published_weather
from cropyield_core.weather.imported import imported_months, weather_imports
from cropyield_core.weather.results import MONTHS, RECENT_MONTHS
from cropyield_core.workspace import Workspace
from cropyield_core.yields.informed import WeatherInformer
from cropyield_core.yields.inheritance import less_new_districts, with_new_districts
from cropyield_core.yields.results import CAUSES, SHIPPED, own_results
from cropyield_core.yields.risk import with_risks
from cropyield_core.yields.totals import annual_forecasts, with_production
from cropyield_core.yields.what_if import WhatIf


@dataclass(frozen=True)
class Outlook:
    """The workspace's results laid over the shipped ones, series by series."""

    layers: tuple[tuple[str, Publication], ...]
    """Where each set of results came from, the one that wins first."""
    recent_weather: Publication | None = None
    imported_weather: tuple[Publication, ...] = ()
    past_weather: Publication | None = None

    @classmethod
    def of(cls, workspace: Workspace) -> Self:
        own = own_results(workspace)
        if workspace.generated:
            if own is None:
                raise CropyieldError("The demo has no forecasts yet. `cropyield demo` makes them.")
            return cls((("generated", own),))
        layers = (("workspace", own), ("shipped", SHIPPED)) if own else (("shipped", SHIPPED),)
        recent, past = (current_publication(workspace, name) for name in (RECENT_MONTHS, MONTHS))
        return cls(layers, recent, weather_imports(workspace), past)

    @property
    def leading(self) -> Publication:
        return self.layers[0][1]

    @cached_property
    def _layers_in_use(self) -> list[tuple[str, Publication]]:
        in_use = set(self.series.results.unique())
        return [(origin, results) for origin, results in self.layers if origin in in_use]

    @cached_property
    def years(self) -> range:
        """The years for which most series have a forecast."""
        manifests = [results.manifest for _, results in self._layers_in_use]
        return range(
            min(manifest["records_end"] for manifest in manifests) + 1,
            max(manifest["last_forecast_year"] for manifest in manifests) + 1,
        )

    @cached_property
    def series(self) -> pd.DataFrame:
        """Every series ever recorded: its last year, whether it is live, and whose `results` speak for it."""
        first, *others = (results.table("series").assign(results=origin) for origin, results in self.layers)
        for other in others:
            first["keeps_own_records"] |= first.district_id.isin(other.district_id[other.keeps_own_records])
            first = pd.concat([first, other.merge(first[SERIES], how="left_anti")], ignore_index=True)
        return first

    @cached_property
    def keepers(self) -> set[int]:
        """The districts that keep records of their own."""
        return set(self.series.district_id[self.series.keeps_own_records].unique())

    def reporting(self, crop: str) -> set[int]:
        """The districts that speak for themselves on a crop, be it only by not reporting it."""
        return self.keepers | set(self.series.district_id[self.series.crop == crop].unique())

    def seasons(self, **equal_to: object) -> pd.DataFrame:
        """Each series' own forecasts at sowing, with no totals and no new districts."""
        return pd.concat(
            results.table("forecasts", None, **equal_to).assign(results=origin, model=results.manifest["model"])
            for origin, results in self._layers_in_use
        ).merge(self.series.reindex(columns=[*SERIES, "results", "normal_t_ha"]))

    @cached_property
    def informer(self) -> WeatherInformer:
        live = published_weather(self.recent_weather, nearby=True) if self.recent_weather else None
        imported = imported_months(self.imported_weather, self.past_weather) if self.imported_weather else None
        return WeatherInformer(tuple(results for _, results in self.layers), tuple(filter(None, (live, imported))))

    def forecasts(self, crop: str, year: int | None = None, what_if: WhatIf | None = None) -> pd.DataFrame:
        """A crop's seasons and annual total, in every district that has or inherits a forecast."""
        seasons = self.seasons(crop=crop) if year is None else self.seasons(crop=crop, year=year)
        seasons = less_new_districts(seasons, self.keepers, SHIPPED.manifest["records_end"])
        causes = seasons.reindex(columns=list(CAUSES)).mul(seasons.normal_t_ha / 100, axis="index").add_suffix("_t_ha")
        seasons = self.informer.moved(seasons.join(causes), crop, what_if)
        origins = seasons.drop_duplicates("district_id").set_index("district_id")[["results", "model"]]
        annual = annual_forecasts(_with_normals(seasons), ["normal_t_ha", "weather_t_ha", "weather_known", *causes])
        rows = pd.concat([seasons, annual.join(origins, on="district_id")], ignore_index=True)
        rows = with_risks(with_production(rows)).assign(
            weather_to=month_labels(rows.last_month),
            weather_pct=100 * rows.weather_t_ha / (rows.yield_t_ha - rows.weather_t_ha),
        )
        rows = with_new_districts(rows, self.reporting(crop))
        return with_place_names(rows.assign(horizon=rows.year - rows.last_record_year))

    def years_ahead(self, crop: str, district_id: int) -> pd.DataFrame:
        """One reporting district's yields in every year, by season and in total."""
        seasons = self.informer.moved(self.seasons(crop=crop, district_id=district_id), crop, None)
        return pd.concat([seasons, annual_forecasts(seasons)], ignore_index=True)

    def past(self, crop: str) -> pd.DataFrame:
        """A column for each test year's forecast, made a year ahead, and `error_pct`."""
        tested = [
            results.table("past", crop=crop) for _, results in self.layers if "past" in results.manifest["sha256"]
        ]
        return pd.concat(tested).drop_duplicates(SERIES) if tested else pd.DataFrame(columns=[*SERIES, "error_pct"])


def past_forecasts(past: pd.DataFrame) -> pd.Series:
    """One series' row of `Outlook.past`, by year."""
    return past.filter(regex=r"^\d+$").rename(columns=int).mean().dropna().rename_axis("year")


def _with_normals(seasons: pd.DataFrame) -> pd.DataFrame:
    """A new season beside older ones counts as normal, or the total would seem to have leapt."""
    has_any = seasons.normal_t_ha.notna().groupby(seasons.district_id).transform("any")
    return seasons.assign(
        normal_t_ha=seasons.normal_t_ha.fillna((seasons.yield_t_ha - seasons.weather_t_ha).where(has_any))
    )
