"""Figures and names as they read on a page."""

import re

from cropyield_core.crops import crop_year_label


def literal(text: str) -> str:
    """Keeps a name or a message from being read as Markdown. Pairs of backticks still mark a command."""
    parts = re.split(r"(`[^`\n]+`)", text)
    parts[::2] = [re.sub(r"([!-/:-@\[-`{-~])", r"\\\1", part) for part in parts[::2]]
    return "".join(parts)


def amount(value: float) -> str:
    """Three figures, in lakhs and crores as Indian reports give them."""
    value = float(f"{value:.3g}")
    for size, word in ((1e7, "crore"), (1e5, "lakh")):
        if value >= size:
            return f"{value / size:g} {word}"
    return f"{value:,.0f}" if value >= 100 else f"{value:g}"


def counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def span_label(years: list[int]) -> str:
    return f"{crop_year_label(min(years))} to {crop_year_label(max(years))}"
