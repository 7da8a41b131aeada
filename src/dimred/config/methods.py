"""Which scalers, reducers and classifiers are in the grid, and the description of each."""

from collections.abc import Collection, Iterable
from dataclasses import dataclass, field
from typing import Any

from dimred.config.catalog import default_options
from dimred.config.hydra import Composer
from dimred.config.values import Tree, is_whole
from dimred.errors import InputError
from dimred.settings import CHAIN_SIGN, GROUPS

Chain = tuple[str, ...]  # a reducer or a classifier is a chain of one step


@dataclass(frozen=True)
class Choice:
    """What the user asked for by name. A group that is left out keeps the config's options."""

    experiment: Any = None
    names: dict[str, list[str]] = field(default_factory=dict)  # group -> options, or chains of scalers
    specs: dict[str, dict[str, Any]] = field(default_factory=dict)  # group -> methods described in full
    extra_names: dict[str, list[str]] = field(default_factory=dict)  # group -> options that `+group=` appends

    @property
    def preset(self) -> dict[str, Any]:
        return {} if self.experiment is None else {"experiment": self.experiment}


def steps_of(name: str, methods: Collection[str]) -> Chain:
    """A chain's steps. A name with a plus is one step if one of `methods` bears that very name."""
    if name in methods:
        return (name,)
    steps = tuple(step.strip() for step in name.split(CHAIN_SIGN))
    if not all(steps):
        raise InputError(f"The chain '{name}' has an empty step. Write it as in scaler=snv+savgol.")
    return steps


def tuning_of(tune: dict[str, Any], group: str, kept: Collection[str]) -> dict[str, Any]:
    """What remains of `tune` when a group is cut down to the methods in `kept`."""
    ours = tuple(f"{group}.{name}." for name in kept)
    return {key: values for key, values in tune.items() if key.startswith(ours) or key.split(".")[0] != group}


def not_in_grid(key: str, group: str, name: str, grid: Iterable[str]) -> InputError:
    return InputError(f"'{key}' needs {group}={name}, and the grid has {group}=[{','.join(grid)}].")


def _entries(tree: Tree, group: str) -> dict[str, Any]:
    entries = tree.get(group) or {}
    if not isinstance(entries, dict):
        raise InputError(f"Choose the {group} in the defaults list: '- override /{group}: {entries}'.")
    return entries


def _described(tree: Tree, group: str) -> dict[str, Any]:
    """The methods that the tree describes in full. A chain's entry only holds its name."""
    return {
        name: spec
        for name, spec in _entries(tree, group).items()
        if is_whole(spec) and not (spec == {} and CHAIN_SIGN in name)
    }


def _configured_names(tree: Tree, group: str) -> list[str]:
    if group == "scaler" and tree.get("chains"):
        return tree["chains"]
    if group not in tree:  # a user's root config that says nothing of this group
        return default_options(group)
    return [name for name, spec in _entries(tree, group).items() if is_whole(spec)]


def _chains(composer: Composer, group: str, names: list[str], described: Collection[str]) -> list[Chain]:
    if group != "scaler" or not any(CHAIN_SIGN in name for name in names):
        return [(name,) for name in names]
    methods = {*described, *composer.options(group)}
    return [steps_of(name, methods) for name in names]


def _steps(chains: list[Chain]) -> list[str]:
    return list(dict.fromkeys(step for chain in chains for step in chain))


def _as_named_in_files(
    group: str, chains: list[Chain], known: Collection[str], loaded: Collection[str]
) -> list[Chain]:
    """An option's file may describe its methods under other names, which then take its place."""
    steps = _steps(chains)
    absent = [step for step in steps if step not in known and step not in loaded]
    if not absent:
        return chains
    others = [(name,) for name in loaded if name not in known and name not in steps]
    if not others or any(len(chain) > 1 and set(chain) & set(absent) for chain in chains):
        raise InputError(f"{group}/{absent[0]}.yaml describes no method of that name with a _target_.")
    return [chain for chain in chains if chain[0] not in absent] + others


def choose_methods(composer: Composer, tree: Tree, choice: Choice) -> None:
    """Leave in each group of the tree just the steps in use, and list the scalers' chains under "chains"."""
    known, asked, lacking = {}, {}, {}
    for group in GROUPS:
        known[group] = _described(tree, group) | choice.specs.get(group, {})
        names = choice.names.get(group, _configured_names(tree, group)) + choice.extra_names.get(group, [])
        asked[group] = _chains(composer, group, list(dict.fromkeys(names)), known[group])
        if steps := [step for step in _steps(asked[group]) if step not in known[group]]:
            lacking[group] = steps

    # Composed with the preset again, so that the preset's parameters reach these steps too.
    with_lacking = composer.compose(choice.preset | lacking) if lacking else {}

    for group in GROUPS:
        loaded = _described(with_lacking, group)
        chains = _as_named_in_files(group, asked[group], known[group], loaded)
        specs, in_use = loaded | known[group], _steps(chains)
        if group in choice.names:  # what the config says of the methods that were replaced no longer counts
            tree["tune"] = tuning_of(tree["tune"], group, in_use)
        else:
            _refuse_stray_parameters(tree, group, in_use)
        tree[group] = {step: specs[step] for step in in_use}
        if group == "scaler":
            tree["chains"] = list(dict.fromkeys(CHAIN_SIGN.join(chain) for chain in chains))

    if "classifier" in choice.names | choice.extra_names:
        tree["default_classifiers"] = False
    else:  # a stored config says so itself
        tree.setdefault("default_classifiers", list(tree["classifier"]) == default_options("classifier"))


def _refuse_stray_parameters(tree: Tree, group: str, in_use: list[str]) -> None:
    for name, spec in _entries(tree, group).items():
        if name not in in_use and not is_whole(spec):
            raise not_in_grid(f"{group}.{name}", group, name, in_use)
