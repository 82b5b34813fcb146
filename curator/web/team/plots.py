"""The geometry of the plots. Templates draw it as SVG, which needs neither scripts nor inline styles."""

from collections.abc import Iterable, Sequence
from math import ceil, floor, log10
from typing import NamedTuple

LEFT, RIGHT, TOP, BOTTOM = 44, 528, 16, 166  # Within the view box of plot.html.


class Tick(NamedTuple):
    at: float
    label: str


class Column(NamedTuple):
    value: float | None  # None draws nothing.
    label: str
    title: str
    caption: str = ""


class Bar(NamedTuple):
    x: float
    y: float
    width: float
    height: float
    middle: float
    column: Column


class Plot(NamedTuple):
    x_ticks: list[Tick]
    y_ticks: list[Tick]
    bars: Sequence[Bar] = ()
    line: str = ""
    area: str = ""


class Part(NamedTuple):
    label: str
    value: int
    tone: str
    start: float = 0  # In percent of the whole.
    width: float = 0


def columns(items: Sequence[Column], shares: bool = False) -> Plot:
    top, ticks = (1.0, [0, 0.25, 0.5, 0.75, 1]) if shares else _scale(max(i.value or 0 for i in items))
    slot = (RIGHT - LEFT) / len(items)
    width, bars = round(slot * 0.72, 1), []
    for index, item in enumerate(items):
        middle, y = round(LEFT + slot * (index + 0.5), 1), _y(item.value or 0, top)
        bars.append(Bar(round(middle - width / 2, 1), y, width, round(BOTTOM - y, 1), middle, item))
    return Plot(
        [Tick(bar.middle, bar.column.label) for bar in bars if bar.column.label],
        [Tick(_y(tick, top), f"{tick:.0%}" if shares else f"{tick:,.0f}") for tick in ticks],
        bars,
    )


def curve(points: Sequence[tuple[float, float]]) -> Plot:
    """Of points that rise from the origin."""
    right = points[-1][0] or 1
    top, y_ticks = _scale(points[-1][1])
    line = " ".join(f"{_x(x, right)},{_y(y, top)}" for x, y in points)
    return Plot(
        [Tick(_x(tick, right), f"{tick:,.0f}") for tick in _scale(right)[1] if tick <= right],
        [Tick(_y(tick, top), f"{tick:,.0f}") for tick in y_ticks],
        line=line,
        area=f"{line} {RIGHT},{BOTTOM}",
    )


def stacked(parts: Iterable[tuple[str, int, str]]) -> list[Part]:
    """Each part is a label, a count and a tone. Empty ones are left out."""
    present = [part for part in parts if part[1]]
    total, start, placed = sum(part[1] for part in present), 0.0, []
    for label, value, tone in present:
        width = 100 * value / total
        placed.append(Part(label, value, tone, round(start, 2), round(width, 2)))
        start += width
    return placed


def _scale(largest: float) -> tuple[float, list[float]]:
    """A round top for the axis, and up to six whole ticks."""
    rough = max(largest / 5, 1)
    unit = 10 ** floor(log10(rough))
    step = next(unit * factor for factor in (1, 2, 5, 10) if unit * factor >= rough)
    steps = max(ceil(largest / step), 1)
    return step * steps, [step * index for index in range(steps + 1)]


def _x(value: float, right: float) -> float:
    return round(LEFT + (RIGHT - LEFT) * value / right, 1)


def _y(value: float, top: float) -> float:
    return round(BOTTOM - (BOTTOM - TOP) * value / top, 1)
