"""Hydra's compose API, and its launchers.

`@hydra.main` is not used: its argument parser rejects users' file names, and it composes each job twice.
"""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from pathlib import Path
from threading import RLock
from typing import Any

import hydra
import yaml
from hydra.core.config_store import ConfigStore
from hydra.core.global_hydra import GlobalHydra
from hydra.core.hydra_config import HydraConfig
from hydra.core.override_parser.types import Quote, QuotedString
from hydra.core.plugins import Plugins
from hydra.core.utils import JobRuntime
from hydra.errors import HydraException, MissingConfigException
from hydra.types import RunMode
from omegaconf import OmegaConf
from omegaconf.errors import OmegaConfBaseException

from dimred.config.catalog import PACKAGE, ROOT_NAME
from dimred.config.credentials import has_credentials
from dimred.config.root import defaults_around, find_root
from dimred.config.sources import ChainSource, FolderSource, SearchPath
from dimred.config.values import Tree, escaped, flattened
from dimred.errors import InputError, unknown
from dimred.settings import GROUPS

_LOCK = RLock()
_WRAPPER_NAME = "dimred_root"  # of the root config that is made up around a user's plain settings


@contextmanager
def _borrowed_hydra() -> Iterator[None]:
    """Hydra's state is global, and dimred may be called from a Hydra application, which gets it back."""
    application, config, job = GlobalHydra.instance(), HydraConfig.instance(), JobRuntime()
    with _LOCK:
        before = application.hydra, config.cfg, job.get("name")
        application.clear()
        try:
            yield
        finally:
            application.hydra, config.cfg, job_name = before
            job.set("name", job_name)


@contextmanager
def _as_input_error() -> Iterator[None]:
    try:
        yield
    except (HydraException, OmegaConfBaseException, yaml.YAMLError) as error:
        first_lines = str(error).strip().splitlines()[:4]
        raise InputError("\n".join(first_lines) or str(error.__cause__)) from error


def resolved(tree: Tree, keys: list[str]) -> Tree:
    """These keys of a composed tree, with each `${...}` filled in."""
    wanted = {key: tree[key] for key in keys}
    if "${" not in repr(wanted):
        return wanted
    with _borrowed_hydra(), _as_input_error():
        config = OmegaConf.create(tree, flags={"allow_objects": True})
        HydraConfig.instance().cfg = config  # type: ignore[assignment]  # where ${hydra:...} looks
        for key in keys:
            value = OmegaConf.select(config, key)
            wanted[key] = OmegaConf.to_container(value, resolve=True) if OmegaConf.is_config(value) else value
        return wanted


def _quoted(text: str) -> str:
    return QuotedString(text, Quote.single).with_quotes()


def _folder(path: str | Path) -> Path:
    folder = Path(path).expanduser()
    if not folder.is_dir():
        raise InputError(f"The config folder {folder} does not exist.")
    return folder.resolve()


class Composer:
    """Composes a root config with a choice of options. Each distinct choice is composed once."""

    def __init__(
        self,
        config_dir: str | Path | None = None,
        config_path: str | Path | None = None,
        config_name: str | None = None,
        hydra_overrides: tuple[str, ...] = (),
    ) -> None:
        given = {"config-path": config_path, "config-dir": config_dir}
        self.folders = {flag: _folder(path) for flag, path in given.items() if path is not None}
        self.hydra_overrides = hydra_overrides
        self._composed: dict[tuple[str, ...], Tree] = {}
        self._options: dict[str, list[str]] = {}
        self._root = (config_name or ROOT_NAME).removesuffix(".yaml")
        self._wrapper: list[Any] | None = None
        self._groups_to_add: set[str] = set()
        self.has_own_root = config_path is not None or self._root != ROOT_NAME
        if self.has_own_root:
            self._adopt_root()

    def _adopt_root(self) -> None:
        with _as_input_error():
            folders = [self.folders["config-path"]] if self._root == ROOT_NAME else self.folders.values()
            self._wrapper = defaults_around(self._root, find_root(self._root, folders))
        if self._wrapper:
            self._root = _WRAPPER_NAME
        else:
            self._groups_to_add = {group for group in (*GROUPS, "experiment") if not self._root_has(group)}

    def _root_has(self, group: str) -> bool:
        """Whether the group is in the root's defaults list. Hydra wants a plus before any other."""
        overrides = [f"{group}=[]", *self.hydra_overrides]
        with self._application() as application, _as_input_error():
            try:
                application.config_loader().compute_defaults_list(self._root, overrides, RunMode.RUN)
            except HydraException:
                return False
        return True

    @contextmanager
    def _application(self) -> Iterator[GlobalHydra]:
        with _borrowed_hydra():
            for plugin in FolderSource, ChainSource, SearchPath:
                Plugins.instance().register(plugin)
            SearchPath.folders = tuple(self.folders.items())
            if self._wrapper:
                ConfigStore.instance().store(_WRAPPER_NAME, {"defaults": self._wrapper})
            hydra.initialize_config_module(PACKAGE, job_name="dimred", version_base="1.3")
            yield GlobalHydra.instance()

    def options(self, group: str) -> list[str]:
        """A group's options: the built-in ones and the user's."""
        if group not in self._options:
            with self._application() as application, _as_input_error():
                self._options[group] = application.config_loader().get_group_options(
                    group, config_name=self._root, overrides=list(self.hydra_overrides)
                )
        return self._options[group]

    def _overrides(self, choices: dict[str, Any]) -> tuple[str, ...]:
        words = []
        for group, chosen in choices.items():
            key = f"+{group}" if group in self._groups_to_add else group
            if isinstance(chosen, list):
                words.append(f"{key}=[{','.join(_quoted(str(name)) for name in chosen)}]")
            else:
                words.append(f"{key}={_quoted(str(chosen))}")
        return (*words, *self.hydra_overrides)

    def compose(self, choices: dict[str, Any]) -> Tree:
        """The unresolved tree for group -> option or options. Hydra's own node is under "hydra"."""
        overrides = self._overrides(choices)
        if overrides not in self._composed:
            with self._application(), _as_input_error():
                try:
                    config = hydra.compose(self._root, list(overrides), return_hydra_config=True)
                except MissingConfigException as error:
                    raise self._missing(error) from error
                self._composed[overrides] = OmegaConf.to_container(config, enum_to_str=True)  # type: ignore[assignment]
        return deepcopy(self._composed[overrides])

    def _missing(self, error: MissingConfigException) -> InputError:
        group, _, name = str(error.missing_cfg_file).rpartition("/")
        if group == "hydra/launcher" and name.startswith(("joblib", "submitit_")):
            hint = "In the dimred folder, run: pip install '.[launchers]'"
            return InputError(f"The launcher {name} is not installed. {hint}")
        if group == "hydra/sweeper":
            return unsupported_sweeper(name)
        return unknown(group or "config", name, self.options(group))

    def launch(self, task: Callable[[int], Any], jobs: int, folder: Path, choices: dict[str, Any]) -> None:
        """Have Hydra's sweeper and launcher call `task` with each job's number."""
        # A launcher writes the composed config to disk. The task needs nothing from it but the job's number.
        settings = flattened({key: node for key, node in self.compose(choices).items() if key != "hydra"})
        overrides = [
            *self._overrides(choices),
            *(f"{key}=null" for key, value in settings.items() if has_credentials(value)),
            f"hydra.sweep.dir={_quoted(escaped(str(folder)))}",
            "hydra.sweep.subdir=${hydra.job.num}",
            "hydra.sweeper.params=null",
            "hydra.mode=MULTIRUN",
            "hydra.output_subdir=null",
            "hydra.job.chdir=false",
            f"+job=range({jobs})",
        ]
        with self._application() as application:
            assert application.hydra is not None
            application.hydra.multirun(
                self._root, lambda config: task(config.job), overrides, with_log_configuration=False
            )
        # A finished study holds no pickle.
        for file in [*folder.glob("multirun.yaml"), *folder.rglob("*.pkl")]:
            file.unlink()


def unsupported_sweeper(name: str) -> InputError:
    return InputError(
        f"The sweeper {name} is not supported: it would choose by the held-out scores, and so flatter them.\n"
        "Have the inner folds choose instead, as in 'tune.classifier.svm.C=[0.1,1,10]'."
    )
