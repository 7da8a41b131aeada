"""Fonts for names in any script, without registering anything with matplotlib.

A character comes from matplotlib's own font, else from the Hangul font here, else from one of the system's.
"""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from io import BytesIO
from pathlib import Path

from matplotlib.font_manager import FontProperties, findfont, fontManager
from matplotlib.ft2font import FT2Font
from matplotlib.textpath import text_to_path

from dimred.report.words import plain

SIZE = 9.0
FAMILY = "DejaVu Sans"  # comes with matplotlib
HANGUL = str(Path(__file__).with_name("hangul") / "NotoSansKR-Hangul.otf")


class _Fallbacks(FontProperties):
    """A list of families in which a font file may stand for a family.

    To fall back, matplotlib copies the properties, sets one family on the copy and asks it for its file.
    """

    def __copy__(self) -> _Fallbacks:
        twin = _Fallbacks.__new__(_Fallbacks)
        vars(twin).update(vars(self))
        return twin

    def get_file(self) -> str | None:
        first = self.get_family()[0]
        return None if first == FAMILY else first


@cache
def _own_file() -> str:
    return findfont(FontProperties(family=FAMILY, style="normal", weight="normal"))


@cache
def _characters(file: str) -> frozenset[int]:
    try:
        font = FT2Font(file)
    except OSError, RuntimeError:  # matplotlib's list of the system's fonts may be out of date
        return frozenset()
    return frozenset(font.get_charmap() if font.scalable else ())


@cache
def _file_with(character: str) -> str | None:
    system = sorted(fontManager.ttflist, key=lambda font: (font.style != "normal", font.weight != 400))
    files = [_own_file(), HANGUL, *(f.fname for f in system if "Last Resort" not in f.name)]
    return next((file for file in files if ord(character) in _characters(file)), None)


def legible(text: str) -> str:
    """A character that no font has is spelled as its code, which says more than a box."""
    return "".join(c if c.isascii() or _file_with(c) else f"[U+{ord(c):04X}]" for c in plain(text))


def extra_fonts(text: str) -> list[str]:
    """The files that the text needs besides matplotlib's own font."""
    files = {_file_with(c) for c in text if not c.isascii()}
    return sorted(str(file) for file in files if file and file != _own_file())


def font_for(text: str, size: float = SIZE, weight: str = "normal") -> FontProperties:
    return _Fallbacks(family=[FAMILY, *extra_fonts(text)], size=size, weight=weight)


@lru_cache(4096)
def width(text: str, size: float = SIZE, weight: str = "normal") -> float:
    """In inches, with a little to spare."""
    return text_to_path.get_text_width_height_descent(text, font_for(text, size, weight), False)[0] / 70


def shorten(text: str, room: float, size: float = SIZE, weight: str = "normal") -> str:
    """Cut from the middle, since long names often differ only at one end."""
    short = text = legible(text if len(text) < 200 else text[:100] + text[-100:])
    keep = len(text)
    if text.isascii() and len(text) * size / 72 < room:  # it fits even if every letter is a W
        return text
    while keep > 1 and (needed := width(short, size, weight)) > room:
        keep = max(1, min(keep - 1, int(keep * room / needed)))
        short = f"{text[: keep - keep // 3]}…{text[len(text) - keep // 3 :]}"
    return short


def distinct_labels(names: Sequence[str], room: float, size: float = SIZE) -> list[str]:
    """Shortened so that different names still get different labels."""
    labels = {name: shorten(name, room, size) for name in names}
    for label, uses in Counter(labels.values()).items():
        if uses > 1:
            alike = [name for name in labels if labels[name] == label]
            parts = [shorten(part, room, size) for part in _differing_parts(alike)]
            if len(set(parts)) < len(parts):
                parts = [shorten(f"{part} ({i})", room, size) for i, part in enumerate(parts, 1)]
            labels.update(zip(alike, parts, strict=True))
    return [labels[name] for name in names]


def _shared_start(names: list[str]) -> int:
    alike = [len(set(letters)) == 1 for letters in zip(*names, strict=False)]
    return [*alike, False].index(False)


def _differing_parts(names: list[str], context: int = 5) -> list[str]:
    """Each name without most of the start and the end that they all share."""
    start = max(0, _shared_start(names) - context)
    end = max(0, _shared_start([name[::-1] for name in names]) - context)
    before, after = "…" if start else "", "…" if end else ""
    return [before + name[start : len(name) - end] + after for name in names]


def web_font(text: str) -> str:
    """The Hangul in the text as a small base64 font, for readers whose system has none."""
    wanted = {ord(c) for c in set(text) if c >= "\u3000"}
    if not wanted or not wanted & _characters(HANGUL):
        return ""
    from fontTools import subset

    options, stream = subset.Options(flavor="woff", hinting=False, layout_features=[]), BytesIO()
    font, subsetter = subset.load_font(HANGUL, options), subset.Subsetter(options)
    subsetter.populate(unicodes=wanted)
    subsetter.subset(font)
    subset.save_font(font, stream, options)
    return b64encode(stream.getvalue()).decode()
