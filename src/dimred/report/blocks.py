"""What a report is made of. Every string here is plain text; each format escapes it in its own way."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

from dimred.report.palette import MUTED, Key
from dimred.report.tables import Table

if TYPE_CHECKING:
    from dimred.report.explorer import Explorer
    from dimred.report.render.panel import Panel

Painter = Callable[["Panel"], None]


@dataclass(frozen=True)
class Fact:
    """One figure to take away, under its label."""

    label: str
    value: str
    detail: str = ""


@dataclass(frozen=True)
class Answer:
    """The box that opens a report."""

    headline: str
    explanation: str
    cautions: Sequence[str] = ()
    advice: str = ""
    facts: Sequence[Fact] = ()
    colour: str = MUTED


@dataclass(frozen=True)
class Text:
    """A paragraph."""

    text: str
    quoted: bool = False  # meant to be copied
    small: bool = False


@dataclass(frozen=True)
class Notes:
    """A list under a title."""

    title: str
    items: list[str]
    warning: bool = False


@dataclass(frozen=True)
class Code:
    """A command to copy."""

    text: str


@dataclass(frozen=True)
class Picture:
    """Panels of one size, two to a row. Each stands alone, so that a narrow page can stack them."""

    name: str
    caption: str
    panels: Sequence[Painter]
    legend: Sequence[Key] = ()
    height: float = 3.0  # of a panel, in inches
    legend_title: str = ""
    explorer: Explorer | None = None  # what a browser shows in its place

    @property
    def width(self) -> float:
        return 4.6 if len(self.panels) > 1 else 5.6


@dataclass(frozen=True)
class Section:
    """Blocks under a heading."""

    title: str
    blocks: list[Block]


Block = Answer | Text | Notes | Code | Table | Picture | Section


def paragraph(sentences: Iterable[str]) -> Text:
    return Text(" ".join(sentences))


def section(title: str, blocks: Iterable[Block]) -> list[Section]:
    """A section, unless it would be empty."""
    content = list(blocks)
    return [Section(title, content)] if content else []


@dataclass(frozen=True)
class Document:
    """A whole report. The list of its sections comes after `opening`."""

    title: str
    subtitle: str
    opening: list[Block]
    sections: list[Section]

    def find[T](self, kind: type[T]) -> list[T]:
        return [block for block in _walk([*self.opening, *self.sections]) if isinstance(block, kind)]


def _walk(blocks: Iterable[Block]) -> Iterator[Block]:
    for block in blocks:
        yield from _walk(block.blocks) if isinstance(block, Section) else [block]
