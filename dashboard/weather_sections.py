"""The weather page's parts: the date line, week cards, risks, charts and measured skill."""

from functools import lru_cache

import pandas as pd
import plotly.graph_objects as go
import streamlit as st

from cropyield_core.publication import Publication
from cropyield_core.records.dates import today
from cropyield_core.records.weather_variables import FORECAST_VARIABLES, VARIABLES
from cropyield_core.weather import events
from cropyield_core.weather.forecast import WeatherForecast
from cropyield_core.weather.sg import chances
from cropyield_core.weather.skill import EXTREMES, error_ratios
from dashboard.charts import show_chart
from dashboard.text import counted, literal
from dashboard.weather_figures import daily_figure, rain_chance_figure, skill_figure, weekly_rain_figure
from dashboard.weather_words import chance, day_label, rain_headline, temperature_line


def show_date_line(forecast: WeatherForecast) -> None:
    span = f"{day_label(forecast.days.date.min())} to {day_label(forecast.days.date.max())}"
    if not forecast.is_forecast:
        st.header(f"Usual weather, {span}", anchor=False)
        st.info(
            "**These are normals, not a forecast.** A forecast needs the last few days' weather, which is not here yet."
        )
        return
    st.header(f"Forecast issued {day_label(forecast.issued)}", anchor=False)
    note = f"It covers {span}, from observations up to {day_label(forecast.observed_to)}."
    if forecast.issued < today():
        st.warning(f"**Not today's forecast:** it is {counted((today() - forecast.issued).days, 'day')} old. {note}")
    else:
        st.write(note)


def show_caveats(forecast: WeatherForecast) -> None:
    if forecast.caveats:
        st.warning(literal(" ".join(forecast.caveats)))


def show_week_cards(forecast: WeatherForecast) -> None:
    for card, (_, week) in zip(st.columns(chances.WEEKS, border=True), forecast.weeks.iterrows(), strict=True):
        days = forecast.days[forecast.days.date.between(week.first_day, week.last_day)]
        card.caption(f"{day_label(week.first_day)} to {day_label(week.last_day)}")
        card.subheader(rain_headline(week), anchor=False)
        lines = [
            temperature_line("Days", days[days.variable == "tmax_c"]),
            temperature_line("Nights", days[days.variable == "tmin_c"]),
            f"Chance of a rainy day: **{chance(week.rain_chance)}**",
        ]
        # Where next to no rain is normal, "below normal" would alarm for nothing.
        if max(week.rain_normal_mm, week.rain_mm) >= events.RAINY_DAY_MM:
            dry, wet = round(100 * week.dry_chance), round(100 * week.wet_chance)
            lines += [
                f"Rain about **{week.rain_mm:.0f} mm** ({week.rain_low_mm:.0f} to {week.rain_high_mm:.0f})",
                f":gray[Chance it is drier than usual {dry}%, about usual {max(100 - dry - wet, 0)}%, wetter {wet}%]",
            ]
        card.markdown("  \n".join(lines))


def show_risks(forecast: WeatherForecast) -> None:
    weeks, terrain = forecast.weeks, forecast.terrain
    st.subheader("Chances of harmful weather", anchor=False)
    risks = {"Heat-wave day": weeks.heat_chance, "Heavy-rain day": weeks.heavy_rain_chance}
    table = pd.DataFrame(risks).map(chance).set_axis([f"From {day.day} {day:%b}" for day in weeks.first_day])
    st.table(table.rename_axis("Week"), width="content")
    st.write(
        f"Chance of a dry spell in these 30 days, meaning {events.DRY_SPELL_DAYS} days in a row with no rainy day: "
        f"**{chance(weeks.dry_spell_chance.iloc[0])}**."
    )
    st.caption(
        f"By the India Meteorological Department's (IMD) thresholds: a rainy day has {events.RAINY_DAY_MM} mm "
        f"and heavy rain {events.HEAVY_RAIN_MM} mm. A heat-wave day here reaches {events.HEAT_FROM_C[terrain]} °C "
        f"and {events.HEAT_ABOVE_NORMAL_C}° above normal, or {events.HEAT_ANYWHERE_C} °C. "
        "This cannot foresee a storm or a cyclone: follow IMD's warnings."
    )


def show_charts(forecast: WeatherForecast, days: pd.DataFrame) -> None:
    with_members = forecast.is_forecast and st.toggle("Show the two models that are averaged (GRU and SVR)")
    figures = {
        "Temperature": daily_figure(days, EXTREMES, with_members),
        "Humidity": daily_figure(days, ["rh_pct"], with_members),
        "Rain by week": weekly_rain_figure(forecast.weeks, days),
        "Chance of rain by day": rain_chance_figure(days),
    }
    for place, (title, figure) in zip([*st.columns(2), *st.columns(2)], figures.items(), strict=True):
        with place:
            st.subheader(title, anchor=False)
            show_chart(figure)
    about = days.drop_duplicates("variable")
    origins = (about.source.fillna("none recent") + "; normals: " + about.normals_from).map(literal)
    names = (
        about.variable.map(lambda variable: VARIABLES[variable].name.lower())
        .groupby(origins, sort=False)
        .agg(", ".join)
    )
    st.caption("  \n".join(f"For {listed}, observations: {origin}." for origin, listed in names.items()))


def show_skill(model: Publication) -> None:
    st.header("How far to trust a forecast", anchor=False)
    errors = _place_errors(model)
    first_days = error_ratios(errors, 1, 3)
    first, later = first_days.loc[EXTREMES].mean(), error_ratios(errors, 15, 30).loc[EXTREMES].mean()
    rain = first_days.sg["rain_mm"]
    st.write(
        f"Tested from {model.manifest['test_years'][0]} on, at {errors.place.nunique()} places in states that the "
        "model had not seen. Against simply expecting normal weather, it cut temperature errors by "
        f"**{1 - first.sg:.0%}** in the first three days and **{1 - later.sg:.0%}** after two weeks. "
        f"Its 80% ranges held **{later.coverage:.0%}** of those later days. "
        f"It cut rain errors by **{1 - rain:.0%}** in the first three days. Beyond a week, rain is just what is usual."
    )
    variable = st.selectbox("Measured for", FORECAST_VARIABLES, 1, lambda name: VARIABLES[name].name, width=260)
    show_chart(_skill_figure(model, variable))


@lru_cache(maxsize=2)
def _place_errors(model: Publication) -> pd.DataFrame:
    return model.table("errors", is_grid=False)


@lru_cache(maxsize=10)
def _skill_figure(model: Publication, variable: str) -> go.Figure:
    return skill_figure(_place_errors(model), variable)
