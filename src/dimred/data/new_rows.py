"""A file of test rows, or of rows to predict, read by the training table's recipe."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

import numpy as np

from dimred.data.layout.margins import filled_width
from dimred.data.limits import within_memory
from dimred.data.matching import Match
from dimred.data.names import key
from dimred.data.raw import Hints
from dimred.data.readers.fetch import file_name
from dimred.data.readers.files import read_file
from dimred.data.recipe import Recipe
from dimred.settings import Read

if TYPE_CHECKING:
    import pandas as pd


@dataclass(frozen=True)
class NewRows:
    """Every row of a file that is to be predicted."""

    X: np.ndarray  # (rows, features) float64, NaN where missing
    ids: pd.DataFrame  # the columns that are not features, as written; else "row", counting from 1
    notes: tuple[str, ...] = ()
    by_position: bool = False  # either table has no names, so a shifted column would go unnoticed


def read_new_rows(location: str, recipe: Recipe, overrides: dict[str, Any] | None = None) -> NewRows:
    """Read a path or URL as the training table was read. `overrides` holds fields of `Read`."""
    import pandas as pd

    # The layout of a file is found afresh. What no file can show is taken from the training table.
    trained = recipe.read
    read = Read(transpose=trained.transpose, missing=trained.missing, encoding=trained.encoding)
    read = replace(read, **(overrides or {}))
    read = replace(read, missing=tuple(map(str, read.missing)))
    with within_memory(file_name(str(location))):
        raw = read_file(str(location), with_header(read, recipe), hints_from(recipe))
        match = Match(raw, replace(recipe, read=read))
        used = set(match.numeric_columns().tolist())
        ids = {raw.names[j]: raw.column(j).cells() for j in range(filled_width(raw)) if j not in used}
        X = match.features()
    others = pd.DataFrame(ids or {"row": np.arange(1, len(X) + 1)})
    return NewRows(X, others, tuple(raw.notes), match.by_position)


def with_header(read: Read, recipe: Recipe) -> Read:
    """A file that follows a table with names has a header too, unless the user says otherwise."""
    return replace(read, header=True) if recipe.named and read.header is None else read


def hints_from(recipe: Recipe) -> Hints:
    """What the training table tells a reader about a further file or frame."""
    numeric = {key(column) for column, value in recipe.sources() if value is None}
    unlabelled = [name for name in recipe.columns if name != recipe.target]

    def other_columns(names: list[str]) -> Iterable[int]:
        # By position, the roles depend on the width, so take the columns that are no features in any case.
        layouts = [names] if recipe.named else [recipe.columns[: len(names)], unlabelled[: len(names)]]
        return [j for layout in layouts for j, name in enumerate(layout) if key(name) not in numeric]

    return Hints(
        verbatim=other_columns,
        names=frozenset(numeric) if recipe.named else frozenset(),
        decimal=recipe.decimal,
        sep=recipe.read.sep,
        sheet=recipe.read.sheet,
        annotations=recipe.annotations,
        sample_pattern=recipe.sample_pattern,
    )
