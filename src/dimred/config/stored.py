"""Settings as YAML from which a study reruns."""

from typing import Any

from omegaconf import OmegaConf

from dimred.config.values import Tree, escaped
from dimred.methods.plain import plain
from dimred.settings import Settings

_HEADER = """\
# To rerun this study, from the folder in which it first ran:
#   dimred run --config-path STUDY_DIR --config-name config
"""


def as_yaml(tree: Any) -> str:
    """OmegaConf writes it, because it also reads it: PyYAML would not quote the text 1e3."""
    return OmegaConf.to_yaml(OmegaConf.create(tree))


def plain_tree(run: Settings) -> Tree:
    """A run's settings, as a config that is read back unchanged."""
    return escaped(plain(run.as_tree()))


def config_text(runs: list[Settings]) -> str:
    """The first run's settings in full. For a sweep, `runs` lists the settings in which the runs differ."""
    trees = [
        plain_tree(run) | {"default_classifiers": run.default_classifiers, "swept": escaped(plain(run.swept))}
        for run in runs
    ]
    first = trees[0]
    varying = [key for key in first if any(repr(tree[key]) != repr(first[key]) for tree in trees)]
    config = {key: value for key, value in first.items() if key != "swept"}
    if len(runs) > 1:
        config["runs"] = [{key: tree[key] for key in varying} for tree in trees]
    return _HEADER + as_yaml(config)
