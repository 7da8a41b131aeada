"""A study's scalers, reducers and classifiers in a paper's words, with their parameters and sources."""

from typing import Any, NamedTuple

from dimred.methods.plain import get_default_params
from dimred.methods.registry import built_in_names
from dimred.phrases import joined
from dimred.report.sections.runs import RunView


class Method(NamedTuple):
    """A method's name in a paper, and its key in references.toml."""

    name: str
    source: str = ""


# By class and not by option, since a user's own option may have any name. A run's own descriptions
# come first; these names serve for classifiers, and for studies in format version 1.
_METHODS = {
    "EigenPCA": Method("principal component analysis", "Pearson 1901"),
    "PCA": Method("principal component analysis", "Pearson 1901"),
    "FisherLDA": Method("linear discriminant analysis", "Fisher 1936"),
    "LinearDiscriminantAnalysis": Method("linear discriminant analysis", "Fisher 1936"),
    "PCALDA": Method("LDA on leading principal components", "Belhumeur et al. 1997"),
    "PLSDA": Method("partial least squares discriminant analysis", "Barker and Rayens 2003"),
    "KernelPCA": Method("kernel principal component analysis", "Schölkopf et al. 1998"),
    "GaussianRandomProjection": Method("a Gaussian random projection"),
    "StandardScaler": Method("standardisation"),
    "MinMaxScaler": Method("min-max scaling"),
    "RobustScaler": Method("robust scaling"),
    "LogScaler": Method("a generalised logarithm"),
    "ParetoScaler": Method("Pareto scaling", "van den Berg et al. 2006"),
    "SNVScaler": Method("the standard normal variate transform", "Barnes et al. 1989"),
    "MSCScaler": Method("multiplicative scatter correction", "Geladi et al. 1985"),
    "PQNScaler": Method("probabilistic quotient normalisation", "Dieterle et al. 2006"),
    "CLRScaler": Method("the centred log-ratio transform", "Aitchison 1982"),
    "SavitzkyGolay": Method("a Savitzky-Golay filter", "Savitzky and Golay 1964"),
    "AutoLogisticRegression": Method("L2-penalised logistic regression"),
    "LogisticRegression": Method("logistic regression"),
    "KNeighborsClassifier": Method("nearest neighbours"),
    "NearestCentroid": Method("the nearest centroid"),
    "GaussianNB": Method("Gaussian naive Bayes"),
    "QuadraticDiscriminantAnalysis": Method("quadratic discriminant analysis"),
    "RandomForestClassifier": Method("a random forest", "Breiman 2001"),
    "SVC": Method("a support vector machine", "Cortes and Vapnik 1995"),
}
_SOLVER_DETAILS = ("solver", "svd_solver", "tol", "max_iter", "remove_zero_eig", "random_state")
_PHRASES: dict[object, str] = {  # by parameter, or by parameter and value
    "n_neighbors": "k = {}",
    "n_estimators": "{} trees",
    "kernel": "{} kernel",
    "weights": "{} weights",
    "reg_param": "regularisation {}",
    "n_pca": "principal components kept: {}",
    "shrinkage": "shrinkage {}",
    ("shrinkage", "auto"): "shrinkage chosen from the training samples",
    ("shrinkage", 0): "no shrinkage",
    ("shrinkage", None): "no shrinkage",
    ("C", "auto"): "on standardised inputs",
}
_PARAMETERS = 4  # of an estimator; study.json has them all


def _parameters(spec: dict[str, Any], tuned: list[str]) -> list[str]:
    phrases = [
        _PHRASES.get((key, value), _PHRASES.get(key, key + " = {}")).format(value)
        for key, value in spec.items()
        if (isinstance(value, str | int | float) and value is not False)
        or (value is None and key == "shrinkage")
        if not key.startswith("_") and key not in _SOLVER_DETAILS and key not in tuned
    ]
    if len(phrases) > _PARAMETERS:
        phrases[_PARAMETERS:] = ["other parameters as in study.json"]
    return phrases


def _get_reported_defaults(target: str) -> dict[str, Any]:
    """Return the defaults that a paper states, such as k, which a stored estimator omits."""
    estimator_class = built_in_names().get(target)
    defaults = get_default_params(estimator_class) if estimator_class else {}
    return {name: value for name, value in defaults.items() if name in _PHRASES and value is not None}


def describe(run: RunView, kind: str, option: str, first_mention: bool = True) -> str:
    """'linear discriminant analysis with ... (LDA; Fisher 1936)'. `kind` is scaler, reducer or classifier."""
    spec = run.settings[kind][option]
    if not spec:
        return "no reduction" if kind == "reducer" else "no scaling"
    if not isinstance(spec, dict) or "_target_" not in spec:
        return run.entry.descriptions.get(f"{kind}.{option}", option)
    target, prefix = str(spec["_target_"]), f"{kind}.{option}."
    built_in = target.startswith(("dimred.", "sklearn."))
    method = _METHODS.get(target.rpartition(".")[2] if built_in else "", Method(target))
    tuned = {key.removeprefix(prefix): values for key, values in run.tuned.items() if key.startswith(prefix)}

    stored = run.entry.descriptions.get(f"{kind}.{option}")
    name = stored or method.name
    # A step's stored description has its parameters already.
    details = (
        [] if stored and kind == "scaler" else _parameters(_get_reported_defaults(target) | spec, list(tuned))
    )
    details += [f"{key} tuned over {joined(values, 12)}" for key, values in tuned.items()]
    short = run.called(option) if kind == "reducer" else ""
    asides = ["" if short in name else short, ", ".join(details), method.source if first_mention else ""]
    aside = "; ".join(filter(None, asides))
    if not aside:
        return name
    return f"{name[:-1]}; {aside})" if built_in and name.endswith(")") else f"{name} ({aside})"


def chain(run: RunView, scaler: str, mentioned: set[str]) -> str:
    """Each step in turn. A step's source is given once, and the step is then added to `mentioned`."""
    steps = [describe(run, "scaler", step, step not in mentioned) for step in run.steps(scaler)]
    mentioned.update(run.steps(scaler))
    return ", then ".join(steps) or "no scaling"
