"""A command line becomes the runs of one study."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Any

from dimred.config.arguments import TEXT, key_of
from dimred.config.folder import FOLDER_KEYS, hydra_folder, override_dirname
from dimred.config.hydra import Composer, unsupported_sweeper
from dimred.config.jobs import jobs_of
from dimred.config.methods import Choice
from dimred.config.request import Request, parse_all, requests
from dimred.config.tree import assign, chosen_trees, runs_of
from dimred.config.values import Tree, distinct, escaped, flattened
from dimred.errors import InputError
from dimred.settings import GROUPS, Settings

MAX_RUNS = 1_000


class Sweep:
    """The runs that a command line asks for. A single run is a sweep of one."""

    runs: list[Settings]
    launcher: str | None  # None where dimred runs the jobs itself, so that they share their fits
    hydra_node: Tree  # Hydra's own settings, unresolved

    def __init__(
        self,
        words: list[str],
        multirun: bool = False,
        config_dir: str | None = None,
        config_path: str | None = None,
        config_name: str | None = None,
    ) -> None:
        self._hydra_words = [word for word in words if key_of(word).startswith(("hydra.", "hydra/"))]
        self._setting_words = [word for word in words if word not in self._hydra_words]
        self._multirun = multirun or "hydra.mode=MULTIRUN" in words
        given = parse_all(self._setting_words, self._multirun)

        # Hydra's grammar would refuse many a folder's name, so it is not given those.
        overrides = tuple(word for word in self._hydra_words if key_of(word) not in FOLDER_KEYS)
        self._composer = Composer(config_dir, config_path, config_name, overrides)
        asked = requests(self._composer, given)
        if (size := sum(request.size for request in asked)) > MAX_RUNS:
            raise InputError(f"The sweep has {size:,} runs and the limit is {MAX_RUNS:,}.")

        self._first_preset = Choice(asked[0].experiment).preset
        self.hydra_node = self._composer.compose(self._first_preset)["hydra"]
        self.launcher = self._launcher()
        pairs = [(request, run) for request in asked for run in self._runs_of(request)]
        self._request_of_run = [request for request, _ in pairs]
        self.runs = _labelled(pairs, several_presets=len(asked) > 1)

    def _launcher(self) -> str | None:
        choices = self.hydra_node["runtime"]["choices"]
        if choices["hydra/sweeper"] != "basic":
            raise unsupported_sweeper(choices["hydra/sweeper"])
        is_named = any(key_of(word) in ("hydra/sweeper", "hydra/launcher") for word in self._hydra_words)
        if is_named or choices["hydra/launcher"] != "basic":
            return choices["hydra/launcher"]
        return None

    def _runs_of(self, request: Request) -> list[Settings]:
        runs = []
        extra_names = {group: list(map(str, options)) for group, options in request.extra_options.items()}
        for point in request.points():
            names = {group: [str(name) for name in point[group]] for group in GROUPS if group in point}
            for tree in chosen_trees(
                self._composer, Choice(request.experiment, names, extra_names=extra_names)
            ):
                self._change(tree, request, point)
                runs += runs_of(tree)
        return distinct(runs)  # an override can make the runs of a stored sweep alike

    def _change(self, tree: Tree, request: Request, point: dict[str, Any]) -> None:
        for key, removal in request.removals:
            assign(tree, key, removal)
        for key, value in point.items():
            if key not in GROUPS:
                assign(tree, key, escaped(value) if key in TEXT else value, may_add=key in request.added)

        tree["hydra"]["job"]["override_dirname"] = override_dirname(tree["hydra"], self._setting_words)
        if "out" not in point:
            tree["out"] = hydra_folder(tree, self._hydra_words, self._multirun)

        stored = {key: value for key, value in tree.get("swept", {}).items() if key not in point}
        tree["swept"] = stored | {key: escaped(point[key]) for key in request.swept}

    def parts(self, position: int, run: Settings) -> list[Settings]:
        """The launcher's jobs for the run at this position."""
        if self.launcher == "joblib" and run.n_jobs is None:  # it already fills the cores with jobs
            run = replace(run, n_jobs=1)
        return jobs_of(run, self._request_of_run[position])

    def launch(self, task: Callable[[int], Any], jobs: int, folder: Path) -> None:
        """Have the launcher call `task` with each job's number. It keeps its own files in `folder`."""
        self._composer.launch(task, jobs, folder, self._first_preset)


def _labelled(pairs: list[tuple[Request, Settings]], several_presets: bool) -> list[Settings]:
    """Label every run with the same keys, though each preset may sweep its own."""
    keys = dict.fromkeys(key for _, run in pairs for key in run.swept)
    labelled = []
    for request, run in pairs:
        values = flattened(run.as_tree()) | run.swept
        preset = {"experiment": request.experiment} if several_presets else {}
        labelled.append(replace(run, swept=preset | {key: values.get(key) for key in keys}))
    return labelled
