"""From a composed config and the user's changes to settings. The command and Python both come here."""

from collections.abc import Collection
from copy import deepcopy
from typing import Any

from dimred.config import catalog
from dimred.config.catalog import setting_names
from dimred.config.hydra import Composer, resolved
from dimred.config.methods import Choice, choose_methods, not_in_grid, steps_of, tuning_of
from dimred.config.schema import freeze
from dimred.config.values import STORED_KEYS, Removal, Tree, distinct, escaped, flattened, listed
from dimred.errors import InputError, redact_value, unknown
from dimred.settings import GROUPS, Settings

_URL_KEYS = ("data", "labels", "test_data")


class _BuiltIn(Composer):
    """Without a preset, conf/ has nothing to merge, and starting Hydra takes as long as a small study."""

    def options(self, group: str) -> list[str]:
        return catalog.options(group)

    def compose(self, choices: dict[str, Any]) -> Tree:
        if "experiment" in choices:
            return super().compose(choices)
        names = {group: choices.get(group, catalog.default_options(group)) for group in GROUPS}
        methods = {
            group: {name: catalog.description(group, name) for name in names[group]} for group in GROUPS
        }
        return catalog.defaults() | methods


BUILT_IN = _BuiltIn()


def built_in(names: dict[str, list[str]]) -> Tree:
    """The default settings, with these built-in options."""
    (tree,) = chosen_trees(BUILT_IN, Choice(names=names))
    return _finished(tree)


def chosen_trees(composer: Composer, choice: Choice) -> list[Tree]:
    """The config with the chosen methods, unresolved. There are several trees if it is a stored sweep."""
    composed = composer.compose(choice.preset)
    if composer.has_own_root:
        composed = _with_defaults(composed)
    trees = []
    for differences in composed.pop("runs", None) or [{}]:
        tree = deepcopy(composed) | differences
        tree["tune"] = flattened(tree["tune"] or {})
        choose_methods(composer, tree, choice)
        trees.append(tree)
    return trees


def _with_defaults(tree: Tree) -> Tree:
    """A user's root config need not have every setting."""
    defaults = catalog.defaults()
    nested = {
        key: defaults[key] | tree[key] for key in ("read", "labels_read") if isinstance(tree.get(key), dict)
    }
    return defaults | tree | nested


def runs_of(tree: Tree) -> list[Settings]:
    """Checked settings for each data set. In each, `${data}` is that one data set."""
    each_data = distinct(listed(tree["data"])) or [None]
    return [run for data in each_data for run in freeze(_finished(tree | {"data": data}))]


def _finished(tree: Tree) -> Tree:
    """The settings alone, with each `${...}` filled in."""
    keys = [key for key in tree if key != "hydra"]
    for key in keys:
        if key not in (*setting_names(), *STORED_KEYS):
            raise unknown("setting", key, setting_names())
        if isinstance(tree[key], str) and tree[key] == "???":
            raise InputError(f"The config leaves {key} open. Give it a value: {key}=...")
    settings = resolved(tree, keys)
    # `out` may interpolate a URL, whose credentials must not become part of a path.
    public_urls = {
        key: escaped(redact_value(settings[key])) for key in _URL_KEYS if isinstance(settings[key], str)
    }
    return settings | resolved(tree | public_urls, ["out"])


def assign(tree: Tree, key: str, value: Any, may_add: bool = False) -> None:
    """Set a dotted key. Only a method's parameters may be added, and only if `may_add`."""
    *parents, last = key.split(".")
    if isinstance(value, Removal):
        _remove(tree, key, value)
    elif key == "tune" and value is None:
        tree["tune"] = {}
    elif key.partition(".")[0] == "tune":
        tree["tune"] |= flattened(value, key.removeprefix("tune").lstrip("."))
    else:
        node = _parent(tree, parents, key)
        if last not in node and not (may_add and _is_method(parents)):
            raise _unknown_key(key, parents, last, node)
        if isinstance(value, dict) and isinstance(node.get(last), dict):
            for name, each in value.items():
                assign(tree, f"{key}.{name}", each, may_add)
        else:
            node[last] = value


def _is_method(path: list[str]) -> bool:
    return len(path) >= 2 and path[0] in GROUPS


def _parent(tree: Tree, parents: list[str], key: str) -> Tree:
    node = tree
    for depth, name in enumerate(parents):
        if name not in node:
            raise _unknown_key(key, parents[:depth], name, node)
        node = node[name]
        if not isinstance(node, dict):
            raise InputError(f"Unknown setting '{key}': {'.'.join(parents[: depth + 1])} has no parts.")
    return node


def _unknown_key(key: str, path: list[str], name: str, siblings: Collection[str]) -> InputError:
    """The error for `key`, whose part `name` is not among those under `path`."""
    if not path:
        return unknown("setting", key, setting_names())
    if len(path) == 1 and path[0] in GROUPS:
        return not_in_grid(key, path[0], name, siblings)
    valid = [".".join([*path, each]) for each in siblings if not each.startswith("_")]
    error = unknown("setting", key, valid)
    if _is_method(path):
        return InputError(f"{error}\nAny other parameter of the estimator takes a plus: +{key}=...")
    return error


def _remove(tree: Tree, key: str, removal: Removal) -> None:
    """`~key`: a method leaves the grid, a parameter is left to its estimator, a setting is reset."""
    *parents, last = key.split(".")
    if key in GROUPS:
        _remove_method(tree, key, removal.only)
    elif len(parents) == 1 and parents[0] in GROUPS:
        _remove_method(tree, parents[0], last)
    elif key.partition(".")[0] == "tune":
        tuned = [each for each in tree["tune"] if f"tune.{each}.".startswith(f"{key}.")]
        if not tuned and key != "tune":
            raise InputError(f"Cannot remove {key}: it is not tuned.")
        tree["tune"] = {each: values for each, values in tree["tune"].items() if each not in tuned}
    else:
        node = _parent(tree, parents, key)
        if last not in node:
            raise _unknown_key(key, parents, last, node)
        if removal.only is not None and str(removal.only) != str(node[last]):
            raise InputError(f"Cannot remove {key}={removal.only}: its value is {node[last]}.")
        if _is_method(parents):
            del node[last]
        else:
            node[last] = _parent(BUILT_IN.compose({}), parents, key)[last]


def _remove_method(tree: Tree, group: str, name: str) -> None:
    """Take one method or chain out of the grid. A step takes its chains along."""
    specs = tree[group]
    entries = tree["chains"] if group == "scaler" else list(specs)
    kept = [each for each in entries if name != each and name not in steps_of(each, specs)]
    if kept == entries:
        raise not_in_grid(f"~{group}.{name}", group, name, entries)
    tree[group] = {step: specs[step] for each in kept for step in steps_of(each, specs)}
    if group == "scaler":
        tree["chains"] = kept
    if group == "classifier":
        tree["default_classifiers"] = False
    tree["tune"] = tuning_of(tree["tune"], group, tree[group])
