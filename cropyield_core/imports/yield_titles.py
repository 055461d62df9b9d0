"""What a title, or a section's row, says of the figures under it."""

import re
from typing import Any

from cropyield_core.crops import crop_index, find_crop_year
from cropyield_core.names import NameIndex
from cropyield_core.places.districts import state_index
from cropyield_core.records.yield_headings import SEASON_WORDS, years_in

_LONGEST = 600


def names_in(title: str) -> dict[str, str]:
    """The state, crop, season and year, of those that it names just one of."""
    title = re.sub(r"\d+[-/]\d+[-/]\d+|(?i:gram panchayat)", "", title[:_LONGEST])
    found = {
        "state": _spelled(title, state_index()),
        "crop": _spelled(title, crop_index()),
        "season": {season.lower() for season in SEASON_WORDS.findall(title)},
        # A lone year may be the one in which the report was made, unless it is all that the row says.
        "year": {year for year in years_in(title) if find_crop_year(year) and (len(year) > 4 or year == title.strip())},
    }
    return {name: min(texts) for name, texts in found.items() if len(texts) == 1}


def _spelled(title: str, index: NameIndex[Any]) -> set[str]:
    """The longest match wins, so that black gram is not also gram."""
    words, at = re.findall(r"[^\W\d_]+|&", title), 0
    found: dict[object, str] = {}
    while at < len(words):
        phrases = (" ".join(words[at : at + length]) for length in (3, 2, 1))
        phrase = next((phrase for phrase in phrases if len(phrase) > 2 and index.find(phrase)), "")
        found |= {index.find(phrase): phrase} if phrase else {}
        at += max(len(phrase.split()), 1)
    return set(found.values())
