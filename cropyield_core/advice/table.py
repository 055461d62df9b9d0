"""Advice as rows, with every part of the score and every figure in a column that names its unit."""

import pandas as pd

from cropyield_core.advice import field_work, wording
from cropyield_core.advice.advisor import Advice, Suggestion
from cropyield_core.advice.facts import SOLD_AS
from cropyield_core.crops import crop_table
from cropyield_core.workspace import GENERATED_NOTICE

COLUMNS = [
    *["rank", "crop", "score", "reason", "limits", "timing"],
    *["record_share", "vote", "water_fit", "n_fit", "p_fit", "k_fit", "ph_fit"],
    *["yield_t_ha", "low_t_ha", "high_t_ha", "yield_of", "year", "last_record_year"],
    *["water_low_mm", "water_high_mm", "rain_mm", "field_ha", "urea_bags", "dap_bags", "mop_bags"],
    *["price_rs_quintal", "price_year", "gross_rs", "gross_low_rs", "gross_high_rs", "fertiliser", "field_advice"],
]
_WHOLE = ["rank", "year", "last_record_year", "price_year"]


def advice_rows(advice: Advice) -> pd.DataFrame:
    return advice_frame(suggestion_rows(advice), advice.generated)


def suggestion_rows(advice: Advice) -> list[dict[str, object]]:
    return [_row(rank, each, advice) for rank, each in enumerate(advice.suggestions, 1)]


def advice_frame(suggestions: list[dict[str, object]], generated: bool) -> pd.DataFrame:
    rows = pd.DataFrame(suggestions, columns=COLUMNS)
    rows = rows.round({"score": 1, **dict.fromkeys(rows.filter(regex="_mm$|_rs$"), 0)}).round(3)
    rows = rows.astype({name: "Int64" for name in _WHOLE if name == "price_year" or rows[name].hasnans})
    return rows.assign(notice=GENERATED_NOTICE) if generated else rows


def _row(rank: int, suggestion: Suggestion, advice: Advice) -> dict[str, object]:
    candidate, crop, harvest, price = suggestion.candidate, suggestion.crop, suggestion.harvest, suggestion.price
    return {
        "rank": rank,
        "crop": crop,
        "score": candidate.score,
        "reason": " ".join(wording.why(suggestion, advice)),
        "limits": " ".join(wording.limits(suggestion, advice)),
        "timing": wording.timing(suggestion),
        "record_share": candidate.record_share,
        "vote": candidate.vote,
        "water_fit": candidate.water_fit,
        **{f"{key}_fit": fit for key, fit in candidate.soil_fits.items()},
        **dict(zip(["yield_t_ha", "low_t_ha", "high_t_ha"], harvest.t_ha, strict=True)),
        "yield_of": SOLD_AS[crop][0] if crop in SOLD_AS else crop_table().measured_as[crop],
        "year": harvest.year,
        "last_record_year": harvest.last_record_year,
        **dict(zip(["water_low_mm", "water_high_mm"], suggestion.needs.water_mm, strict=True)),
        "rain_mm": advice.weather.growing_rain_mm(suggestion.needs),
        "field_ha": advice.field.area_ha,
        **{f"{product}_bags": bags for product, bags in (suggestion.plan.bags if suggestion.plan else {}).items()},
        **({"price_rs_quintal": price.rupees_per_quintal, "price_year": price.year} if price else {}),
        **dict(
            zip(
                ["gross_rs", "gross_low_rs", "gross_high_rs"],
                suggestion.gross_rupees(advice.field.area_ha) or [],
                strict=False,
            )
        ),
        "fertiliser": " ".join(field_work.fertiliser_lines(suggestion, advice)),
        "field_advice": " ".join([field_work.sowing_time(advice), *field_work.field_lines(suggestion, advice)]),
    }
