"""The weather page's parts: the date line, week cards, risks, charts and measured skill."""

from functools import lru_cache

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from cropyield_core.language import current_language, day_label, tr, translatable
from cropyield_core.publication import Publication
from cropyield_core.records.dates import today
from cropyield_core.records.weather_variables import FORECAST_VARIABLES, VARIABLES
from cropyield_core.weather import events
from cropyield_core.weather.forecast import WeatherForecast
from cropyield_core.weather.sg import chances
from cropyield_core.weather.skill import EXTREMES, error_ratios
from dashboard.charts import show_chart
from dashboard.language_picker import choose_one
from dashboard.tabs import show_tabs_apart
from dashboard.text import literal
from dashboard.weather_figures import daily_figure, rain_chance_figure, skill_figure, weekly_rain_figure
from dashboard.weather_words import chance, day_span, rain_headline, temperature_line


def show_date_line(forecast: WeatherForecast) -> None:
    span = day_span(forecast.days.date.min(), forecast.days.date.max())
    if not forecast.is_forecast:
        st.header(tr("Usual weather, {span}", span=span), anchor=False)
        st.info(
            tr(
                "**These are normals, not a forecast.** A forecast needs the last few days' weather, "
                "which is not here yet."
            )
        )
        return
    st.header(tr("Forecast issued {day}", day=day_label(forecast.issued)), anchor=False)
    note = tr("It covers {span}, from observations up to {day}.", span=span, day=day_label(forecast.observed_to))
    if forecast.issued < today():
        st.warning(
            tr("**Not today's forecast.** Days since it was made: {days}.", days=(today() - forecast.issued).days)
            + f" {note}"
        )
    else:
        st.write(note)


def show_caveats(forecast: WeatherForecast) -> None:
    if forecast.caveats:
        st.warning(literal(" ".join(forecast.caveats)))


def show_week_cards(forecast: WeatherForecast) -> None:
    for card, (_, week) in zip(st.columns(chances.WEEKS, border=True), forecast.weeks.iterrows(), strict=True):
        days = forecast.days[forecast.days.date.between(week.first_day, week.last_day)]
        card.caption(day_span(week.first_day, week.last_day))
        card.subheader(rain_headline(week), anchor=False)
        lines = [
            temperature_line(translatable("Days about **{degrees} °C**"), days[days.variable == "tmax_c"]),
            temperature_line(translatable("Nights about **{degrees} °C**"), days[days.variable == "tmin_c"]),
            tr("Chance of a rainy day: **{chance}**", chance=chance(week.rain_chance)),
        ]
        # Where next to no rain is normal, "below normal" would alarm for nothing.
        if max(week.rain_normal_mm, week.rain_mm) >= events.RAINY_DAY_MM:
            dry, wet = round(100 * week.dry_chance), round(100 * week.wet_chance)
            mm, low, high = (f"{amount:.0f}" for amount in (week.rain_mm, week.rain_low_mm, week.rain_high_mm))
            thirds = tr(
                "Chance it is drier than usual {dry}%, about usual {usual}%, wetter {wet}%",
                dry=dry,
                usual=max(100 - dry - wet, 0),
                wet=wet,
            )
            lines += [tr("Rain about **{mm} mm** ({low} to {high})", mm=mm, low=low, high=high), f":gray[{thirds}]"]
        card.markdown("  \n".join(lines))


def show_risks(forecast: WeatherForecast) -> None:
    weeks, terrain = forecast.weeks, forecast.terrain
    st.subheader(tr("Chances of harmful weather"), anchor=False)
    risks = {tr("Heat-wave day"): weeks.heat_chance, tr("Heavy-rain day"): weeks.heavy_rain_chance}
    starts = [tr("From {day}", day=day_label(day, with_year=False)) for day in weeks.first_day]
    st.table(pd.DataFrame(risks).map(chance).set_axis(starts).rename_axis(tr("Week")), width="content")
    st.write(
        tr(
            "Chance of a dry spell in these 30 days, meaning {days} days in a row with no rainy day: **{chance}**.",
            days=events.DRY_SPELL_DAYS,
            chance=chance(weeks.dry_spell_chance.iloc[0]),
        )
    )
    st.caption(
        tr(
            "By the India Meteorological Department's (IMD) thresholds: a rainy day has {rainy} mm and heavy rain "
            "{heavy} mm. A heat-wave day here reaches {hot} °C and {above}° above normal, or {hottest} °C. "
            "This cannot foresee a storm or a cyclone: follow IMD's warnings.",
            rainy=events.RAINY_DAY_MM,
            heavy=events.HEAVY_RAIN_MM,
            hot=events.HEAT_FROM_C[terrain],
            above=events.HEAT_ABOVE_NORMAL_C,
            hottest=events.HEAT_ANYWHERE_C,
        )
    )


def show_charts(forecast: WeatherForecast, days: pd.DataFrame) -> None:
    def show_daily(variables: list[str]) -> None:
        label = tr("Show the two models that are averaged (GRU and SVR)")
        with_members = forecast.is_forecast and st.toggle(label)
        show_chart(daily_figure(days, variables, with_members))

    charts = {
        tr("Temperature"): lambda: show_daily(EXTREMES),
        tr("Rain by week"): lambda: show_chart(weekly_rain_figure(forecast.weeks, days)),
        tr("Chance of rain by day"): lambda: show_chart(rain_chance_figure(days)),
        tr("Humidity"): lambda: show_daily(["rh_pct"]),
    }
    show_tabs_apart(charts, "charts")
    about = days.drop_duplicates("variable")
    names = about.variable.map(lambda variable: tr(VARIABLES[variable].name).lower())
    origins = names.groupby([about.source.fillna(tr("none recent")), about.normals_from], sort=False).agg(", ".join)
    lines = [
        tr(
            "For {variables}, observations: {source}; normals: {normals}.",
            variables=listed,
            source=source,
            normals=normals,
        )
        for (source, normals), listed in origins.items()
    ]
    st.caption("  \n".join(map(literal, lines)))


def show_skill(model: Publication) -> None:
    st.header(tr("How far to trust a forecast"), anchor=False)
    first_days = _ratios(model, 1, 3)
    first, later = first_days.loc[EXTREMES].mean(), _ratios(model, 15, 30).loc[EXTREMES].mean()
    st.write(
        tr(
            "Tested from {year} on, at {places} places in states that the model had not seen. Against simply "
            "expecting normal weather, it cut temperature errors by **{first}** in the first three days and "
            "**{later}** after two weeks. Its 80% ranges held **{held}** of those later days. It cut rain errors by "
            "**{rain}** in the first three days. Beyond a week, rain is just what is usual.",
            year=model.manifest["test_years"][0],
            places=_place_errors(model).place.nunique(),
            first=f"{1 - first.sg:.0%}",
            later=f"{1 - later.sg:.0%}",
            held=f"{later.coverage:.0%}",
            rain=f"{1 - first_days.sg['rain_mm']:.0%}",
        )
    )
    names = {variable: tr(VARIABLES[variable].name) for variable in FORECAST_VARIABLES}
    details = st.expander(tr("Error over the normals' error"), on_change="rerun")
    if details.open:
        with details:
            variable = choose_one(tr("Measured for"), names, "measured", "tmax_c", listed=True, width=260)
            show_chart(_skill_figure(model, variable or "tmax_c", current_language()))


@lru_cache(maxsize=4)
def _ratios(model: Publication, first_day: int, last_day: int) -> pd.DataFrame:
    return error_ratios(_place_errors(model), first_day, last_day)


@lru_cache(maxsize=2)
def _place_errors(model: Publication) -> pd.DataFrame:
    return model.table("errors", is_grid=False)


@lru_cache(maxsize=30)
def _skill_figure(model: Publication, variable: str, language: str) -> go.Figure:
    return skill_figure(_place_errors(model), variable)
