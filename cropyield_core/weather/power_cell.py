"""A cell of NASA POWER's grid. Apart from the client, so that reading stored days loads no HTTP library."""

from dataclasses import dataclass


@dataclass(frozen=True, order=True)
class Cell:
    """The centre of a cell of POWER's grid, which is 0.5° by 0.625°."""

    latitude: float
    longitude: float

    @classmethod
    def around(cls, latitude: float, longitude: float) -> Cell:
        return cls(round(latitude / 0.5) * 0.5, round(longitude / 0.625) * 0.625)
