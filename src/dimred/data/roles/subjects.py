"""Groups that the user did not set: found where the table shows them, and asked about where it hints."""

import re
from collections.abc import Sequence

import numpy as np

from dimred.data.advice import list_setting, setting
from dimred.data.layout.notation import is_date
from dimred.data.raw import Column
from dimred.data.roles import vocabulary
from dimred.data.roles.groups import Groups, connect, from_column
from dimred.data.roles.related import MANY_REPLICATES, Evidence, numbered_subjects, shared_stems
from dimred.data.roles.samples import strings
from dimred.errors import InputError
from dimred.phrases import listed, quote
from dimred.settings import Source


def find_groups(
    names: Column | None, others: Sequence[Column], evidence: Evidence, source: Source, notes: list[str]
) -> Groups | None:
    """A subject or sample id that repeats, or else another column whose rows are plainly related."""
    n = len(evidence.y)
    columns = [column for column in (names, *others) if column and _repeats(column)]
    columns.sort(key=lambda column: column.n_distinct)  # a subject holds its samples
    subjects = [column for column in columns if vocabulary.is_subject(column.name)]
    # A column "Sample" with a few values holds kinds, such as QC and blank.
    samples = [
        c for c in columns if _is_sample_id(c, c is names) and c.n_distinct > max(evidence.n_classes, 3)
    ]
    for column in subjects + samples:
        groups = from_column(column, source, is_found=True)
        if len(groups.names) == evidence.n_classes == len(np.unique(evidence.cells(groups.codes))):
            notes.append(
                f"Each class has just one {quote(column.name)}, so the study cannot tell the two apart."
            )
        elif len(groups.names) < n:
            # Where the subject is missing, the rows of one sample still belong together.
            for sample in samples:
                joined = connect(groups, _first_rows(from_column(sample, source, is_found=True).codes))
                groups = joined if len(joined.names) >= column.n_distinct else groups
            return groups
    return _by_likeness([c for c in columns if not vocabulary.is_batch(c.name)], evidence, source, notes)


def _by_likeness(
    columns: list[Column], evidence: Evidence, source: Source, notes: list[str]
) -> Groups | None:
    """Sets of alike rows under an unknown name may be subjects, or kinds of sample such as subtypes."""
    related = [groups for column in columns if (groups := _if_related(column, evidence, source))]
    doubtful = None
    for groups in related:
        are_numbered = all(re.search(r"\d", name) for name in groups.names[:100])
        are_small = len(groups.codes) <= MANY_REPLICATES * len(groups.names)
        if _are_many(groups, evidence) and (are_numbered or are_small):
            return groups
        if _are_many(groups, evidence) or are_numbered:
            doubtful = doubtful or groups
    for groups in [doubtful] if doubtful else related:
        finding = (
            f"Each of the {len(groups.names)} values of {quote(groups.source)} marks rows that are alike, "
            "within one class, so a classifier could learn that column in place of the class."
        )
        advice = f"Set {setting('group', groups.source)} to keep its rows together"
        if doubtful:
            raise InputError(f"{finding}\n{advice}, or group=false if the rows are independent.")
        notes.append(f"{finding} {advice}.")
    return None


def _are_many(groups: Groups, evidence: Evidence) -> bool:
    return groups.column is None or len(groups.names) >= max(6, 2 * evidence.n_classes)


def _repeats(column: Column) -> bool:
    return (column.has_words or column.is_whole) and 2 <= column.n_distinct < len(column.numbers)


def _is_sample_id(column: Column, names_samples: bool) -> bool:
    """By its use or name or, without a header, as a first column of large numbers that hardly repeat."""
    if names_samples and (column.has_words or not vocabulary.is_id_if_distinct(column.name)):
        return True
    if column.name == "0" and column.is_whole:
        return bool(np.nanmin(column.numbers) >= 1e4) and column.n_distinct > 0.9 * len(column.numbers)
    return vocabulary.is_sample_id(column.name)


def _if_related(column: Column, evidence: Evidence, source: Source) -> Groups | None:
    if vocabulary.is_replicate(column.name):  # each 1, 2, 3 is one sample
        codes = column.coded[1]
        runs = np.cumsum(codes == codes[0]) - 1
        if runs[-1] >= 5 and evidence.is_nested(runs) and evidence.are_alike(runs):
            lines = column.lines[codes == codes[0]]
            names = np.array([f"{column.unit} {line}" for line in lines])
            return Groups(runs, names, f"the runs of {column.name}", is_found=True)
        return None
    if not evidence.n_classes < column.n_distinct < 0.9 * len(evidence.y):
        return None
    groups = from_column(column, source, is_found=True)
    sizes = np.bincount(groups.codes)
    is_nested = evidence.is_nested(groups.codes)
    is_id, is_many = vocabulary.is_id(column.name), _are_many(groups, evidence)
    if is_nested and is_id and is_many:
        return groups
    # Across classes, only many small groups are subjects. A site, a day or an age is not.
    is_text = column.has_words and not any(map(is_date, groups.names[:3]))
    like_subjects = is_many and sizes.mean() <= MANY_REPLICATES and (is_id or is_text)
    return groups if (is_nested or like_subjects) and evidence.are_alike(groups.codes) else None


def refuse_shared_stems(column: Column, evidence: Evidence, is_default: bool) -> None:
    """Ask where names such as S01_1 and S01_2 suggest replicates.

    `is_default` says that `group_pattern` applies to this column unasked. Any other needs more evidence.
    """
    if column.is_whole or not (stems := shared_stems(strings(column), evidence, trust_names=is_default)):
        return
    advice = setting("group_pattern", stems.pattern)
    if not is_default:
        advice = f"{setting('group', column.name)} {advice}"
    raise InputError(
        f"The names {listed(stems.examples)} in {quote(column.name)} share the stem {quote(stems.stem)}, "
        "as replicates of one subject do. Replicates on both sides of a split would raise the scores.\n"
        f"Set {advice} to keep each stem's rows together, "
        "or group=false if the rows are independent."
    )


def refuse_numbered_subjects(
    names: Sequence[str], free: np.ndarray, groups: Groups | None, evidence: Evidence, source: Source
) -> None:
    """Ask about a feature that may be the subject's number. `free` holds those that the user did not keep."""
    for j in numbered_subjects(evidence, free):
        values = np.unique(evidence.X[:, j])
        # Beside known groups, a subject's age is a fair feature, but a second numbering of them is not.
        if groups is None or len(groups.names) == len(values) == np.ptp(values) + 1:
            break
    else:
        return
    name, n_values = names[j], len(values)
    as_feature = list_setting("keep", source.keep, name)
    can_group = groups is None and source.group is None
    as_id = setting("group", name) if can_group else list_setting("drop", source.drop, name)
    raise InputError(
        f"Column {quote(name)} could be a measurement or the subject's number: "
        f"its {n_values:,} whole numbers each stand for a set of related rows.\n"
        f"Set {as_id} if it numbers subjects, or {as_feature} if it is a measurement."
    )


def _first_rows(codes: np.ndarray) -> np.ndarray:
    return np.unique(codes, return_index=True)[1][codes]
