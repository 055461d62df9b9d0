"""Any layout of a yield table, long, wide or nested, as one row of text for each record."""

import re
from collections.abc import Mapping
from dataclasses import dataclass
from itertools import takewhile

import pandas as pd

from cropyield_core.errors import CropyieldError
from cropyield_core.imports.yield_headings import Heading, is_qualifier, measure_of, read_heading
from cropyield_core.imports.yield_units import AREA, MEASURES, read_unit
from cropyield_core.names import name_key
from cropyield_core.places.districts import state_index
from cropyield_core.records.table_files import check_size
from cropyield_core.records.text_tables import PLACE_HEADINGS, Header

NAMES = ["state", "district", "crop", "season", "year"]
UNITS = [f"{measure}_unit" for measure in MEASURES]
_KEYS = PLACE_HEADINGS | {
    "crop": "crop crops cropname commodity nameofcrop nameofthecrop",
    "season": "season seasons seasonname cropseason",
    "year": "year years cropyear agriculturalyear agricultureyear financialyear fiscalyear",
    "nested": "statecropdistrict statedistrictcrop cropstatedistrict",
    **{f"{measure}_unit": f"{measure}unit {measure}units unitof{measure}" for measure in MEASURES},
}
_KEY_SPELLINGS = {spelling for spellings in _KEYS.values() for spelling in spellings.split()}
_NUMBERING = r"^\d+\.\s+"
_MOST_HEADER_ROWS = 3


@dataclass(frozen=True)
class YieldTable:
    cells: pd.DataFrame
    """By line: `NAMES`, `MEASURES` and `UNITS`. What the file does not give is empty."""
    headings: set[str]
    """As name keys."""
    title: str
    is_stacked: bool
    """Whether its header or its names run over several rows, as the DES portal's do."""
    ignored: list[str]


def is_yield_header(header: Header) -> bool:
    """The row that names the measures. A title that gives their units has no name of a place or time near it."""
    measures = set(map(measure_of, header.cells))
    near = [cell for row in [*header.above[-_MOST_HEADER_ROWS:], header.cells] for cell in row]
    return AREA in measures and len(measures - {None}) > 1 and any(name_key(cell) in _KEY_SPELLINGS for cell in near)


def read_yield_table(header: Header) -> YieldTable:
    first = next(at for at, cell in enumerate(header.cells) if _is_measure(cell))
    rows = dict(header.rows())
    grid = pd.DataFrame(list(rows.values()), list(rows), range(len(header.cells)), "str")
    grid = grid.apply(lambda column: column.str.strip())
    grid = grid[(grid != "").any(axis="columns")]
    above = list(takewhile(lambda row: _heads_columns(row, first), header.above[: -_MOST_HEADER_ROWS - 1 : -1]))
    above = [[*row, *[""] * len(header.cells)][: len(header.cells)] for row in reversed(above)]
    below = list(takewhile(lambda row: _goes_on(row, first), grid.head(_MOST_HEADER_ROWS).to_numpy().tolist()))
    top = [[cell.strip() for cell in row] for row in [*above, header.cells, *below]]
    names = [next(filter(None, column), "") for column in zip(*top, strict=True)]
    keys = Header("", "", [], names).positions(_KEYS)
    # Printed tables repeat their header on each page.
    grid = grid.iloc[len(below) :]
    grid = grid[grid[first] != header.cells[first].strip()]
    if grid.empty:
        raise CropyieldError("It has a header and no rows.")

    groups, ignored = _figure_columns(top, len(above), keys)
    check_size(len(grid) * len(groups), 1)
    named = pd.DataFrame({role: grid[at].str.replace(_NUMBERING, "", regex=True) for role, at in keys.items()})
    if "nested" in keys:
        named, grid = _unnested(named, grid, name_key(names[keys["nested"]]), keys["nested"], groups)
    else:
        named = _filled_down(named)
    cells = pd.concat(_group_cells(named, grid, group) for group in groups).sort_index(kind="stable")
    title = " ".join(cell for row in header.above[: len(header.above) - len(above)] for cell in row)
    is_stacked = len(above) > 1 or "nested" in keys
    return YieldTable(
        cells[(cells[list(MEASURES)] != "").any(axis=1)], set(map(name_key, names)), title, is_stacked, ignored
    )


def _is_measure(cell: str) -> bool:
    return bool(measure_of(cell)) and name_key(cell) not in _KEY_SPELLINGS


def _heads_columns(row: list[str], first: int) -> bool:
    """Unlike a title, which starts at the left or gives the units."""
    names = [name_key(cell) for cell in row[:first] if cell.strip()]
    is_note = any(map(_is_measure, row[first:]))
    return any(row) and not is_note and (not names or not _KEY_SPELLINGS.isdisjoint(names))


def _goes_on(row: list[str], first: int) -> bool:
    return not any(row[:first]) and all(is_qualifier(cell) for cell in row[first:] if cell)


Group = dict[str, tuple[int, Heading]]
"""The columns of one crop, season and year, by measure."""


def _figure_columns(top: list[list[str]], measure_row: int, keys: Mapping[str, int]) -> tuple[list[Group], list[str]]:
    groups: dict[tuple[str, str, str], Group] = {}
    ignored, labels = [], [""] * len(top)
    for at, column in enumerate(zip(*top, strict=True)):
        if at in keys.values() or not any(column):
            labels = [""] * len(top)
            continue
        # A merged heading spans the columns to its right, until one above it changes.
        begins = next(row for row, cell in enumerate(column) if cell)
        labels = [*labels[:begins], *column[begins:]]
        if not (heading := read_heading(labels)):
            continue
        group = groups.setdefault((name_key(heading.crop), name_key(heading.season), heading.year), {})
        rivals = [(at, heading), *([group[heading.measure]] if heading.measure in group else [])]
        plain = [each for each in rivals if not each[1].unit or read_unit(each[1].unit, heading.measure)]
        if len(plain) == 2:
            raise CropyieldError(f"Two columns give the same {heading.measure}: '{' '.join(labels).strip()}' is one.")
        group[heading.measure] = (plain or rivals)[0]
    usable = []
    for (crop, _, _), group in groups.items():
        if AREA in group and len(group) > 1 and not (crop and "crop" in keys):
            usable.append(group)
        else:
            ignored += [top[measure_row][at] for at, _ in group.values()]
    if not usable:
        raise CropyieldError("No crop and year has an area column beside a production or yield column.")
    return usable, ignored


def _filled_down(named: pd.DataFrame) -> pd.DataFrame:
    """A merged name is blank below its first row, and so are the names to its left."""
    names = named.filter(NAMES)[[role for role in named if role in NAMES]]
    blank = (names == "").cummin(axis="columns")
    blank[blank.all(axis="columns")] = False
    return named.assign(**names.mask(blank).ffill().fillna(""))


def _unnested(
    named: pd.DataFrame, grid: pd.DataFrame, heading: str, at: int, groups: list[Group]
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """One column holds three levels of names. The outer two have rows of their own, which may change the units."""
    outer, middle, inner = re.findall("state|crop|district", heading)
    names, figures = named.pop("nested"), [at for group in groups for at, _ in group.values()]
    has_figures = grid[figures].apply(lambda column: column.str.contains(r"\d")).any(axis="columns")
    opens = ~has_figures & (named == "").all(axis="columns") & (names != "")
    is_state = names.map(state_index().find).notna() if outer == "state" else False
    is_outer = opens & opens.shift(-1, fill_value=False) & (~grid[at].str.contains(_NUMBERING) | is_state)
    named[outer], named[middle] = (names.where(rows).ffill().fillna("") for rows in (is_outer, opens & ~is_outer))
    named[inner] = names.where(names != "").ffill().fillna("")
    for measure, (position, _) in groups[0].items():
        named[f"{measure}_unit"] = grid[position].where(opens).ffill().fillna("")
    return named[has_figures], grid[has_figures]


def _group_cells(named: pd.DataFrame, grid: pd.DataFrame, group: Group) -> pd.DataFrame:
    cells = named.reindex(columns=[*NAMES, *MEASURES, *UNITS], fill_value="").astype("str")
    for measure, (at, heading) in group.items():
        cells[measure] = grid[at]
        said = {f"{measure}_unit": heading.unit, "crop": heading.crop, "season": heading.season, "year": heading.year}
        for column, text in said.items():
            if text:
                cells[column] = cells[column].replace("", text)
    return cells
