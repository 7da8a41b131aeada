"""A run cut into the jobs that a launcher is given."""

from dataclasses import replace
from itertools import product
from typing import Any

from dimred.config.methods import steps_of, tuning_of
from dimred.config.request import GRID_AXES, Request
from dimred.config.values import distinct, listed
from dimred.settings import Settings


def _narrowed(run: Settings, axis: str, wanted: list[Any]) -> Settings:
    """The run with just these values along one axis of its grid."""
    if axis == "n_components":
        if run.n_components is None:
            return run
        return replace(run, n_components=tuple(count for count in run.n_components if count in wanted))
    names = [str(name) for name in wanted]
    if axis == "scaler":
        chains = [steps_of(name, run.scaler) for name in names]
        run = replace(run, chains=tuple(chain for chain in run.chains if chain in chains))
        names = [step for chain in run.chains for step in chain]
    specs: Any = {name: spec for name, spec in getattr(run, axis).items() if name in names}
    return replace(run, tune=tuning_of(run.tune, axis, specs), **{axis: specs})


def jobs_of(run: Settings, request: Request) -> list[Settings]:
    """One job for each combination of the values swept along the grid's axes, as Hydra would make them."""
    axes = {
        key: distinct(request.values[key] + request.extra_options.get(key, []))
        for key in GRID_AXES
        if len(request.values.get(key, ())) > 1
    }
    jobs = []
    for point in product(*axes.values()):
        job = run
        for axis, value in zip(axes, point, strict=True):
            job = _narrowed(job, axis, listed(value))
        if job.chains and job.reducer and job.classifier:  # ~key may have removed this job's method
            jobs.append(job)
    return jobs
