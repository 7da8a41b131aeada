"""Reading the axis of a spectrum, such as its wavelengths, from the names of its columns."""

import re
from collections.abc import Sequence

import numpy as np
from scipy.ndimage import median_filter

from dimred.errors import InputError
from dimred.phrases import quote

GAP = 3.5  # a step this many times its neighbours' is a gap; one or two dropped columns are not
_NUMBER = re.compile(r"(-?\d*[.,]?\d+(?:[eE][-+]?\d+)?)")


def axis_positions(features: Sequence[str]) -> np.ndarray:
    """The numbers in names such as 900.5, X900 or '900 nm'. An InputError says why they are no axis."""
    parts = [_NUMBER.split(name) for name in features]  # text, number, text, ...
    first = parts[0]
    # Of several numbers in a name, as in 'ch1_400' or '900 cm-1', the axis is the one that changes.
    changing = [at for at in range(1, len(first), 2) if first[at : at + 1] != parts[-1][at : at + 1]]
    at = changing[0] if changing else 1
    for name, each in zip(features, parts, strict=True):
        if len(each) == 1:
            raise InputError(f"the name {quote(name)} holds no number")
        if each[:at] != first[:at] or each[at + 1 :] != first[at + 1 :]:
            raise InputError(f"{quote(features[0])} and {quote(name)} differ in more than a number")
    positions = np.array([float(each[at].replace(",", ".")) for each in parts])
    directions = np.sign(np.diff(positions))
    turns = np.flatnonzero((directions != directions[:1]) | (directions == 0))
    if len(turns):
        index = int(turns[0])
        before, after = features[index : index + 2]
        raise InputError(f"{quote(after)} is out of order after {quote(before)}")
    return positions


def gaps(positions: np.ndarray) -> list[int]:
    """The columns that follow a gap. Steps are compared locally, since many instruments' drift slowly."""
    steps = np.abs(np.diff(positions))
    usual = median_filter(steps, size=7, mode="reflect")
    return (np.flatnonzero(steps > GAP * usual) + 1).tolist()
