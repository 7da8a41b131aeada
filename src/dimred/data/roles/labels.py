"""A column of labels becomes classes."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

import numpy as np

from dimred.data.advice import list_setting
from dimred.data.names import fold, tidy
from dimred.data.raw import EXACT, MISSING, Column, is_whole, spell
from dimred.data.roles.measurements import numeric_marks
from dimred.data.roles.spellings import families, is_one_word
from dimred.errors import InputError
from dimred.phrases import count, listed, quote
from dimred.settings import Source

MANY_CLASSES = 20


@dataclass(frozen=True)
class Labels:
    """The class of each row."""

    codes: np.ndarray  # positions in `classes`, -1 where there is no label
    classes: np.ndarray
    notes: list[str]

    def only(self, rows: np.ndarray) -> Labels:
        """The labels of these rows, without the classes that have none of them."""
        present = np.bincount(self.codes[rows], minlength=len(self.classes)) > 0
        return Labels((np.cumsum(present) - 1)[self.codes[rows]], self.classes[present], self.notes)


def encode(column: Column, wanted: np.ndarray, source: Source, literal: bool) -> Labels:
    """The labels of the rows that are `wanted`.

    With `literal`, every spelling is its own class and only an empty cell is missing.
    """
    words, codes = column.coded
    if column.python_type is None:
        words = [tidy(word) for word in words]
    sizes: Counter[str] = Counter()
    for word, size in zip(words, np.bincount(codes[wanted], minlength=len(words)).tolist(), strict=True):
        if size:
            sizes[word] += size
    notes: list[str] = []
    absent = {""} if literal else _absent(sizes, column, source, notes)
    present = [word for word, _ in sizes.most_common() if word not in absent]

    label: dict[str, Any]
    if column.python_type is bool:
        label = {word: word == "True" for word in present}
    elif column.python_type is not None:
        label = {word: column.python_type(word) for word in present}
    elif values := _typed(present, literal):
        label = dict(zip(present, values, strict=True))
    else:
        label = {word: word for word in present}
        if not literal:
            label |= _merge_spellings(Counter({w: sizes[w] for w in present}), column.name, source, notes)
    classes = np.unique(np.array(list(label.values())))
    position = {value: k for k, value in enumerate(classes.tolist())}
    lookup = np.array([position.get(label[word], -1) if word in label else -1 for word in words])
    return Labels(np.where(wanted, lookup[codes], -1), classes, notes)


def encode_as(column: Column, wanted: np.ndarray, classes: np.ndarray, source: Source) -> np.ndarray:
    """Each test label's position among the training `classes`, -1 where there is none."""
    numeric = classes.dtype.kind in "if"

    def loose(word: str) -> str:
        number = numeric_marks([tidy(word)]) if numeric else []
        return spell(number[0]) if number else fold(tidy(word))

    names = [str(name) for name in classes.tolist()]
    exact, alike = {name: k for k, name in enumerate(names)}, Counter(map(loose, names))
    near = {loose(word): -1 for word in (*MISSING, *source.read.missing)}
    near |= {loose(name): k for name, k in exact.items() if alike[loose(name)] == 1}
    words, codes = column.take(np.where(wanted, np.arange(len(wanted)), -1)).coded
    found = [exact.get(word, exact.get(tidy(word), near.get(loose(word)))) for word in words]
    if unseen := [word for word, k in zip(words, found, strict=True) if k is None]:
        raise InputError(
            f"{column.origin} has labels that the training table lacks: {listed(unseen)}.\n"
            f"Its classes are {listed(names)}. Correct those rows, "
            f"or leave them out with {list_setting('exclude', source.exclude, *unseen[:20])}."
        )
    return np.array(found)[codes]


def check_classes(labels: Labels, name: str) -> None:
    classes, n, k = labels.classes, len(labels.codes), len(labels.classes)
    if k == 1:
        raise InputError(
            f"{quote(name)} has only one class, {quote(classes[0])}.\n"
            "Comparing classifiers needs two or more: check target and exclude."
        )
    if classes.dtype.kind == "f" and not np.isfinite(classes).all():
        raise InputError(f"{quote(name)} has an infinite label. Correct it, or list it in read.missing.")
    if _is_continuous(labels):
        raise InputError(
            f"{quote(name)} looks continuous: {k:,} different values in {count(n, 'row')}.\n"
            "The target must be classes: choose another column, or bin this one first."
        )
    if k == n or (k > MANY_CLASSES and 2 * k > n):
        raise InputError(
            f"{quote(name)} has {k:,} classes in {count(n, 'row')}, as an id would.\n"
            "Each class needs several rows: check target, and read.transpose if samples are in columns."
        )


def _is_continuous(labels: Labels) -> bool:
    n, k = len(labels.codes), len(labels.classes)
    numbers = labels.classes
    if numbers.dtype.kind == "U":  # numbers such as 1.10 stay text
        numbers = np.sort(_as_numbers(numbers.tolist()))
    if len(numbers) < k or numbers.dtype.kind not in "if":
        return False
    if not is_whole(numbers).all():
        return k > MANY_CLASSES or 2 * k > n
    numbered = numbers[0] in (0, 1) and numbers[-1] <= 1.2 * k
    singles = float(np.mean(np.bincount(labels.codes) == 1))
    return k > MANY_CLASSES and (2 * k > n or (not numbered and singles > 0.1))


def _as_numbers(words: list[str]) -> list[float]:
    """Those of the words that are numbers."""
    return numeric_marks(re.sub(r"^([-+]?)(?=[.,])", r"\g<1>0", word) for word in words)


def _typed(words: list[str], literal: bool) -> list[bool] | list[int] | list[float] | None:
    """The labels as booleans or numbers, if nothing is lost: 1.0 is 1, but 1.10 is not 1.1, nor 07 7."""
    values: list[bool] | list[int] | list[float]
    if all(word.lower() in ("true", "false") for word in words):
        values = [word.lower() == "true" for word in words]
    elif all(re.fullmatch(r"[-+]?(0|[1-9]\d{0,17})([.,]0*)?", word) for word in words):
        values = [int(re.split("[.,]", word)[0]) for word in words]
    elif all(
        re.fullmatch(r"[-+]?((0|[1-9]\d*)?([.,](0|\d*[1-9]))?|\d(\.\d+)?[eE][-+]\d+|inf)", w) for w in words
    ):
        values = _as_numbers(words)
        if all(number.is_integer() and abs(number) < EXACT for number in values):  # as numpy.savetxt writes
            values = [int(number) for number in values]
    else:
        return None
    if len(values) < len(words) or (literal and len(set(values)) < len(words)):
        return None
    return values


def _absent(sizes: Counter[str], column: Column, source: Source, notes: list[str]) -> set[str]:
    """The cells that mean "no label". NA may also be North America, and None a severity."""
    name, missing = column.name, (*source.read.missing, *source.labels_read.missing)
    # Where 0 marks a missing measurement, it is still the name of a class.
    numbers = set(numeric_marks(missing)) - {0}
    declared = {word for word in missing if numeric_marks([word]) != [0]} | {""}
    absent = {
        word for word in sizes if word in declared or (numbers and numbers & set(numeric_marks([word])))
    }
    if column.python_type is not None:
        return absent
    absent.add("?")
    marks = [word for word in sizes if word in MISSING and word not in absent]
    others = [word for word in sizes if word not in MISSING and word not in absent]
    if marks and len(others) > 1 and (_typed(others, False) or len(_as_numbers(others)) == len(others)):
        return absent | set(marks)
    for mark in [] if column.typed else marks:
        rows, total = count(sizes[mark], "row"), sizes.total()
        as_class = list_setting("keep", source.keep, name)
        as_missing = list_setting("read.missing", source.read.missing, mark)
        rare = sizes[mark] <= max(0.05 * total, 2) and all(2 * sizes[mark] <= sizes[word] for word in others)
        coded = mark == "NA" and any(len(w) == 2 for w in others) and all(w.isupper() for w in others)
        if mark.lower() in ("nan", "-nan", "<na>", "#n/a") or (rare and not coded):
            absent.add(mark)
            notes.append(
                f"The label {quote(mark)} ({rows}) was read as missing; {as_class} makes it a class."
            )
        elif coded or mark.lower() == "none":
            notes.append(
                f"The label {quote(mark)} ({rows}) was read as a class; {as_missing} drops those rows."
            )
        else:
            raise InputError(
                f"The label {quote(mark)} ({rows} of {quote(name)}) could be a class or mean no label.\n"
                f"Set {as_class} if it is a class, or {as_missing} to drop those rows."
            )
    return absent


def _merge_spellings(sizes: Counter[str], name: str, source: Source, notes: list[str]) -> dict[str, str]:
    """Each word's most common spelling."""
    words = families(sizes)
    merged = [family for family in words if len(family) > 1]
    for family in merged:
        if len(words) == 1 or not is_one_word(family, sizes):
            raise InputError(
                f"The labels {listed(family)} in {quote(name)} differ only in letter case.\n"
                "Spell them alike if they are one class, "
                f"or set {list_setting('keep', source.keep, name)} if they are not."
            )
    if merged:
        pairs = "; ".join(f"{listed(family[1:], 3)} as {quote(family[0])}" for family in merged[:5])
        notes.append(f"Merged labels that differ only in case or a final period: {pairs}.")
    return {word: family[0] for family in merged for word in family}
