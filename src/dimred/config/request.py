"""What a command line asks for, together with the sweeps that its presets hold."""

from dataclasses import dataclass
from itertools import product
from math import prod
from typing import Any

from hydra.core.override_parser.types import Glob

from dimred.config.arguments import parse, without_secrets
from dimred.config.catalog import setting_names
from dimred.config.hydra import Composer
from dimred.config.methods import Choice
from dimred.config.values import Removal, distinct, listed
from dimred.errors import InputError, unknown
from dimred.settings import GROUPS

GRID_AXES = (*GROUPS, "n_components")
_ONE_FOR_THE_STUDY = ("out", "engine", "scheduler", "report")

Parsed = list[tuple[str, list[Any], bool]]  # of each word: its key, its values, and whether it has a plus


@dataclass(frozen=True)
class Request:
    """The command line's changes to one preset, or to none."""

    experiment: Any
    values: dict[str, list[Any]]  # key -> its values, several where it is swept
    removals: list[tuple[str, Removal]]
    added: frozenset[str]  # keys marked with a plus
    extra_options: dict[str, list[Any]]  # group -> the options that `+group=...` adds to the grid

    @property
    def swept(self) -> dict[str, list[Any]]:
        """The sweeps that make separate runs. Any other is the same as a list."""
        return {key: values for key, values in self.values.items() if len(values) > 1 and not _is_list(key)}

    @property
    def size(self) -> int:
        return prod(map(len, self.swept.values()))

    def points(self) -> list[dict[str, Any]]:
        """For each run, the value of every key."""
        shared = {
            key: _merged(key, values) if _is_list(key) else values[0] for key, values in self.values.items()
        }
        swept = self.swept
        return [shared | dict(zip(swept, values, strict=True)) for values in product(*swept.values())]


def _is_list(key: str) -> bool:
    return key in (*GRID_AXES, "data") or key.startswith("tune.")


def _merged(key: str, values: list[Any]) -> Any:
    if key.startswith("tune."):
        if len(values) == 1:
            return [None] if values == [None] else values[0]
        # Not `listed`, since null is a value that a parameter may take.
        return [item for value in values for item in (value if isinstance(value, list) else [value])]
    items = [item for value in values for item in listed(value)]
    if any(isinstance(item, list | dict) for item in items):
        raise InputError(f"{key} takes names or numbers, not {items}.")
    return distinct(items)


def parse_all(words: list[str], multirun: bool) -> Parsed:
    parsed = [parse(word, multirun) for word in words]
    for key, _, _ in parsed:
        if key.partition(".")[0] not in setting_names():
            raise unknown("setting", without_secrets(key), setting_names())
    return parsed


def _configured_sweep(composer: Composer, experiment: Any) -> Parsed:
    """What the config or the preset holds in `hydra.sweeper.params`."""
    params = composer.compose(Choice(experiment).preset)["hydra"]["sweeper"].get("params") or {}
    words = [f"{key}={'null' if value is None else value}" for key, value in params.items()]
    return parse_all(words, multirun=True)


def _expanded(composer: Composer, key: str, values: list[Any]) -> list[Any]:
    """Each value once, and for a glob the options that it matches."""
    if not isinstance(values[0], Glob):
        return distinct(values)
    if key not in (*GROUPS, "experiment"):
        raise InputError(f"glob(...) picks among scalers, reducers, classifiers or presets, and not {key}.")
    options = composer.options(key)
    if not (names := values[0].filter(options)):
        raise InputError(f"No {key} matches the glob.\nValid: {', '.join(options)}")
    return names


def _experiments(composer: Composer, given: Parsed) -> list[Any]:
    named = {key: values for key, values, _ in given}
    if "experiment" not in named:
        named = {key: values for key, values, _ in _configured_sweep(composer, None)}
    values = named.get("experiment", [None])
    if isinstance(values[0], Removal):
        return [[]]  # to Hydra, an empty list of presets
    return _expanded(composer, "experiment", values)


def _request(composer: Composer, experiment: Any, given: Parsed) -> Request:
    values: dict[str, list[Any]] = {}
    extra_options: dict[str, list[Any]] = {}
    removals: list[tuple[str, Removal]] = []
    added = set()
    for key, each, has_plus in _configured_sweep(composer, experiment) + given:  # a later word wins
        if key == "experiment":
            continue
        if key in GROUPS and each[0] == Removal():  # `~group` clears the group, and a later `+group=` appends
            each = [[] if key == "classifier" else ["none"]]
            extra_options.pop(key, None)
            removals = [removal for removal in removals if removal[0].partition(".")[0] != key]
        if isinstance(each[0], Removal):
            removals.append((key, each[0]))
            if key not in GROUPS:
                values.pop(key, None)
            continue
        if key in GROUPS and has_plus:
            for option in _merged(key, _expanded(composer, key, each)):
                extra_options.setdefault(key, []).append(option)
                cancelled = (key, Removal(option)), (f"{key}.{option}", Removal())
                removals = [removal for removal in removals if removal not in cancelled]
            continue
        values[key] = _expanded(composer, key, each)
        if key in _ONE_FOR_THE_STUDY and len(values[key]) > 1:
            raise InputError(f"A sweep is one study, so it has one value of {key}.")
        if has_plus:
            added.add(key)
    return Request(experiment, values, removals, frozenset(added), extra_options)


def requests(composer: Composer, given: Parsed) -> list[Request]:
    """One for each preset that is swept."""
    return [_request(composer, experiment, given) for experiment in _experiments(composer, given)]
