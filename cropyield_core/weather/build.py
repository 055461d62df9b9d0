"""From the catalogue's weather files to published normals, seasons and a trained SG."""

from dataclasses import asdict
from importlib.metadata import version

import pandas as pd
import safetensors.numpy

from cropyield_core.gate import Permit, changing
from cropyield_core.places.districts import district_table
from cropyield_core.progress import Progress, stage
from cropyield_core.publication import Publication, current_publication, made_if_missing, publish
from cropyield_core.records.download import download
from cropyield_core.records.fetch import loses_nothing
from cropyield_core.records.weather_store import NAME as RECORDS
from cropyield_core.records.weather_store import store_weather, stored_weather, weather_sources
from cropyield_core.tunable import Tuned, tuned_facts
from cropyield_core.weather import comparison, results
from cropyield_core.weather.climate import district_normals
from cropyield_core.weather.seasons import last_day_observed, monthly_weather, season_weather
from cropyield_core.weather.series import CatalogueWeather
from cropyield_core.weather.service import DistrictWeather
from cropyield_core.weather.sg.members import Weights
from cropyield_core.workspace import Workspace

FIRST_TEST_YEAR = 2023


def fetch_weather(permit: Permit, progress: Progress) -> dict[str, str]:
    """Store what can be downloaded, and publish every district's normals and past seasons. Returns the failures."""
    failures = download(permit, weather_sources(), stage(progress, 0, 0.6))
    if not loses_nothing(permit.workspace, RECORDS, failures):
        return failures
    progress(0.6, "Reading the weather records")
    records = store_weather(permit, failures)
    progress(0.7, "Working out each district's normals and past seasons")
    weather = CatalogueWeather(records)
    normals = district_normals(weather)
    months, facts = monthly_weather(weather, normals), {"records_sha256": records.manifest["sha256"]}
    seasons = season_weather(weather, months[months.rain_seen.fillna(1) == 1])
    publish(permit, results.CLIMATE, {"normals": normals, "seasons": seasons.drop(columns="rain_seen")}, facts)
    tables = {"months": months[["district_id", "year", "month", "rain_mm", "rain_seen", "tmax_c", "tmin_c"]].round(2)}
    if records.has("irrigated"):
        tables["irrigated"] = records.table("irrigated")
    publish(permit, results.MONTHS, tables, facts | {"last_day": f"{last_day_observed(months):%Y-%m-%d}"})
    return failures


def required_months(permit: Permit, progress: Progress) -> Publication:
    """Fetched if the workspace lacks them."""
    if current_publication(permit.workspace, results.MONTHS) is None:
        fetch_weather(permit, progress)
    return current_publication(permit.workspace, results.MONTHS)  # type: ignore[return-value]


def fetched_months(workspace: Workspace, progress: Progress) -> Publication:
    return made_if_missing(workspace, results.MONTHS, fetch_weather, progress)


def fetched_weather(workspace: Workspace, progress: Progress) -> Publication:
    return made_if_missing(workspace, RECORDS, fetch_weather, progress)


def rebuild_weather_model(workspace: Workspace, progress: Progress) -> Publication:
    with changing(workspace, "train the weather model", progress) as permit:
        return build_weather_model(permit, Tuned.behind(workspace, results.MODEL), progress)


def build_weather_model(permit: Permit, tuned: Tuned | None, progress: Progress) -> Publication:
    """Test SG on unseen states, train it on everything, and publish each district's latest forecast."""
    from cropyield_core.weather.sg.evaluation import evaluate
    from cropyield_core.weather.sg.training import SG, training_examples

    while (records := stored_weather(permit.workspace)) is None:
        fetch_weather(permit, stage(progress, 0, 0.1))
    places = CatalogueWeather(records).places()
    last_year = max(place.daily.index[-1].year for place in places)
    model = SG(**tuned.parameters) if tuned else SG()
    tested = evaluate(places, model, range(FIRST_TEST_YEAR, last_year + 1), stage(progress, 0.1, 0.7))
    model.fit(training_examples(places), stage(progress, 0.7, 0.85))
    progress(0.85, "Making each district's latest weather forecast")
    parts = {
        results.WEIGHTS_FILE: safetensors.numpy.save(dict(model.weights_)),
        "errors": tested.errors,
        "briers": tested.briers,
        **_latest_forecasts(permit, model.weights_),
    }
    facts = {
        "records_sha256": records.manifest["sha256"],
        "parameters": asdict(model),
        "seed": model.seed,
        "device": model.device_,
        "test_years": [FIRST_TEST_YEAR, last_year],
        "versions": {library: version(library) for library in ("numpy", "torch", "scikit-learn")},
    }
    seconds = {"train_s": tested.train_s, "predict_s": tested.predict_s}
    publish(
        permit,
        tuned.scores_name(comparison.TUNED_PART) if tuned else comparison.NAME,
        {"cells": tested.cells},
        facts | seconds,
    )
    return publish(permit, results.MODEL, parts, facts | tuned_facts(tuned))


def _latest_forecasts(permit: Permit, weights: Weights) -> dict[str, pd.DataFrame]:
    days, weeks = [], []
    for district_id in district_table().index.sort_values():
        district = DistrictWeather(permit.workspace, district_id)
        if district.last_observed is not None:
            forecast = district.forecast(district.last_observed, weights)
            days.append(forecast.days.assign(district_id=district_id))
            weeks.append(forecast.weeks.assign(district_id=district_id))
    return {"latest_days": pd.concat(days), "latest_weeks": pd.concat(weeks)}
