"""Tables for a paper. They need only booktabs, and compile whatever the names hold."""

import re
import unicodedata

from dimred.report.tables import Table
from dimred.report.words import plain

WIDE = 56  # characters that are sure to fit the line of an article
_GREEK = (
    "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi - pi rho varsigma sigma tau "
    "upsilon phi chi psi omega"
)
_MATHS = {chr(0x3B1 + i): name for i, name in enumerate(_GREEK.split()) if name != "-"} | {
    "Δ": "Delta",
    "Σ": "Sigma",
    "Ω": "Omega",
    "≤": "leq",
    "≥": "geq",
}
_SPECIAL = {
    **{c: f"\\{c}" for c in "&%$#_{}"},
    **{c: f"{{{c}}}" for c in "[]*`'"},  # they would be read as an argument of \\, or make a ligature
    **{c: rf"\ensuremath{{\{name}}}" for c, name in _MATHS.items()},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    '"': r"\texttt{\char34}",
    "“": "``",
    "”": "''",
}
_ACCENTED = re.compile("[A-Za-z][\u0300-\u0303\u0308\u030a\u030c\u0327]")
# pdfLaTeX stops at a character that it has no font for, so without kotex it gets the code instead.
_UNICODE = (
    r"\providecommand{\unicodechar}[2]{\ifdefined\Umathchar#1\else"
    r"\ifcsname ver@kotex.sty\endcsname#1\else[U+#2]\fi\fi}"
)


def _character(c: str) -> str:
    if c in _SPECIAL:
        return _SPECIAL[c]
    if c.isascii() or c in "°±²³µ·ßæøÆØ…":
        return c
    if c < "\u0180" and _ACCENTED.fullmatch(unicodedata.normalize("NFD", c)):
        return c
    return rf"\unicodechar{{{c}}}{{{ord(c):04X}}}"


def escape(text: str) -> str:
    return re.sub("-(?=-)", "-{}", "".join(map(_character, plain(text))))


def _fitted(tabular: list[str]) -> list[str]:
    """Set tightly, and where graphicx is loaded, shrunk to the line if it is still too wide."""
    return [
        r"\footnotesize\setlength{\tabcolsep}{3pt}",
        r"\sbox0{%",
        *tabular[:-1],
        tabular[-1] + "}",
        r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi",
        r"\usebox0",
    ]


def latex(table: Table) -> str:
    def line(cells: list[str]) -> str:
        return " & ".join(cells) + r" \\"

    def cell(text: str, numeric: bool) -> str:
        return re.sub(r"(?<!\w)-", "$-$", escape(text)) if numeric else escape(text)

    numeric = [column.form is not None for column in table.shown_columns]
    alignment = "".join("r" if each else "l" for each in numeric)
    tabular = [
        rf"\begin{{tabular}}{{{alignment}}}",
        r"\toprule",
        line([escape(column.header) for column in table.shown_columns]),
        r"\midrule",
        *(line(list(map(cell, row, numeric, strict=False))) for row in table.rows),
        r"\bottomrule",
        r"\end{tabular}",
    ]
    lines = [
        r"\begin{table}",
        r"\centering\small",
        rf"\caption{{{escape(table.caption)}}}",
        rf"\label{{tab:{table.name}}}\smallskip",
        *(_fitted(tabular) if table.characters() > WIDE else tabular),
        r"\end{table}",
    ]
    body = "\n".join(lines) + "\n"
    if r"\unicodechar" in body:
        body = f"% Some names need XeLaTeX, LuaLaTeX or the kotex package to show.\n{_UNICODE}\n{body}"
    return "% Needs \\usepackage{booktabs}.\n" + body
