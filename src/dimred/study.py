"""A study, as Python users hold it."""

from collections.abc import Callable
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import pandas as pd
from sklearn.pipeline import Pipeline
lazy from matplotlib.figure import Figure

from dimred.errors import InputError, unknown
from dimred.inference.verdict import Verdict
from dimred.store import codec, frames
from dimred.store.folder import claim
from dimred.store.models import Model
from dimred.store.schema import Results
from dimred.training_rows import read_again
from dimred.workflow import store


class Study:
    """What `compare` and `load` return.

    `scores` has a row per candidate and fold, `summary` a row per candidate, and `verdicts` an entry per run.
    """

    def __init__(
        self,
        scores: pd.DataFrame,
        summary: pd.DataFrame,
        verdicts: list[Verdict],
        complete: Callable[[], Results],
        trusted: bool = True,
    ) -> None:
        self.scores, self.summary, self.verdicts = scores.copy(), summary.copy(), verdicts
        self._complete: Callable[[], Results] | None = complete
        self._trusted = trusted  # made in this process, so its plug-ins are the caller's own

    @classmethod
    def of(cls, results: Results, trusted: bool = True) -> Self:
        study = cls(results.scores, results.summary, results.findings.verdict, lambda: results, trusted)
        study.results, study._complete = results, None
        return study

    @cached_property
    def results(self) -> Results:
        """All that is stored. Without a verdict, the fits on all rows wait until something needs them."""
        assert self._complete
        results, self._complete = self._complete(), None
        return results

    @property
    def verdict(self) -> Any:
        """The `Verdict`; a list of them if there are several runs, and None with `verdict=False`."""
        if len(self.verdicts) == 1:
            return self.verdicts[0]
        return self.verdicts or None

    @property
    def estimates(self) -> pd.DataFrame:
        """A row per reducer: its nested score with the interval, its AUC, and its recommended setting."""
        return frames.estimates(self.results)

    @property
    def predictions(self) -> pd.DataFrame:
        """A row per reducer, repeat and held-out sample of the nested procedure."""
        return frames.predictions(self.results)

    @property
    def by_class(self) -> pd.DataFrame:
        """Each class's sensitivity, specificity and AUC, with intervals."""
        return frames.by_class(self.results)

    @property
    def by_group(self) -> pd.DataFrame:
        """How often each group's rows were predicted rightly. Empty without groups."""
        return frames.by_group(self.results)

    @property
    def geometry(self) -> pd.DataFrame:
        """A row for each scaler and linear reducer, as in study.json."""
        return pd.DataFrame(codec.to_builtins(self.results.findings.geometry))

    @property
    def data(self) -> list[dict[str, Any]]:
        """Each table's features, classes, excluded columns and notes, as in study.json."""
        return codec.to_builtins(self.results.findings.data)

    @property
    def notes(self) -> list[str]:
        """What was decided about the data and the design."""
        return self.results.notes

    def misclassified(self, run: int | None = None) -> pd.DataFrame:
        """The samples that each reducer got wrong: how often, as what, and how surely."""
        return frames.misclassified(self.results, self._run(run))

    def importance(self, reducer: str | None = None, run: int | None = None) -> pd.DataFrame:
        """A row per feature: its loadings in the reducer's recommended pipeline, and for `pls` its VIP."""
        return frames.importance(
            self.results, reducer or self.model(None, run).setting.reducer, self._run(run)
        )

    def _run(self, run: int | None) -> int:
        runs = self.results.findings.runs
        if run is None and len(runs) == 1:
            return 0
        if run is not None and run in range(len(runs)):
            return run
        listing = [f"  {i}: {each.data} {each.swept or ''}" for i, each in enumerate(runs[:10])]
        raise InputError(
            "\n".join(["Choose one of this study's runs with --run (in Python, run=):", *listing])
        )

    def model(self, reducer: str | None = None, run: int | None = None) -> Model:
        """The stored form of a reducer's recommended pipeline; by default that of the best reducer."""
        run = self._run(run)
        models = {model.setting.reducer: model for model in self.results.models if model.run == run}
        if not models:
            raise InputError("This study stores no pipeline, because none of its candidates ran.")
        reducer = reducer or str(self.results.favourite(run))
        if reducer not in models and reducer in self.results.findings.runs[run].settings["reducer"]:
            raise InputError(f"No pipeline is stored for {reducer}. The summary and the notes say why.")
        if reducer not in models:
            raise unknown("reducer", reducer, models)
        return models[reducer]

    def pipeline(
        self, reducer: str | None = None, run: int | None = None, trust: bool = False, data: Any = None
    ) -> Pipeline:
        """A reducer's recommended pipeline, fitted on all rows; by default that of the best reducer.

        A loaded study builds a plug-in only with `trust`, since that runs code which the study names.
        `data` is the studied table, for a pipeline that needs training rows which the study did not keep.
        """
        model = self.model(reducer, run)
        if not (trust or self._trusted):
            model.check_trusted()
        position = next(i for i, each in enumerate(self.results.models) if each is model)
        training = self.results.training_rows.get(position)
        if model.needs_rows and training is None:
            training = read_again(self.results, model, data)
        table, design = self.results.table_of(model.run), self.results.findings.runs[model.run].design
        row_count = design.n_train if design.kind == "holdout" else table.rows
        return model.pipeline(table.recipe, row_count, training)

    def figures(self) -> list[str]:
        """The names that `figure` takes."""
        from dimred.report import figure_names

        return figure_names(self.results)

    def figure(self, name: str, **options: Any) -> Figure:
        """One of the report's figures. "scores" takes `reducer`, `colour` and `axes`."""
        from dimred.report import draw_figure

        return draw_figure(self.results, name, **options)

    def save(self, folder: str | Path) -> Path:
        """Write the study and its report to a new or empty folder."""
        path, findings = Path(folder).expanduser(), self.results.findings
        with claim(path, findings.fingerprint) as held:
            held.check_code(findings.code_fingerprint)
            store(self.results, path, findings.settings["report"])
        return path

    def __repr__(self) -> str:
        ran = int((self.summary["status"] == "ok").sum())
        answers = [f"{each.data}: {each.sentence}" for each in self.verdicts]
        return "\n".join([f"Study of {ran} candidates.", *answers])

    def _repr_html_(self) -> str:
        from dimred.report import notebook_html

        return notebook_html(self.results)
