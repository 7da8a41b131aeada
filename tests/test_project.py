import inspect
import tomllib

from support import ROOT

import dimred
from dimred.config.catalog import options, setting_names


def test_the_wheel_lists_every_package():
    listed = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["setuptools"]["packages"]
    found = {
        ".".join(path.parent.relative_to(ROOT / "src").parts) for path in ROOT.glob("src/**/__init__.py")
    }
    assert set(listed) == found | {"dimred.conf"}


def test_python_version_is_the_same_everywhere():
    version = (ROOT / ".python-version").read_text().strip()
    assert (
        tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["requires-python"] == f">={version}"
    )
    assert f"Python {version}," in (ROOT / "README.md").read_text()


def test_every_setting_and_option_is_documented():
    page = (ROOT / "docs/settings.md").read_text()
    names = setting_names() + options("scaler") + options("reducer") + options("classifier")
    assert [name for name in names if f"`{name}" not in page] == []


def test_signatures_of_study_methods_can_be_inspected():
    """Notebooks call `inspect.signature`, which evaluates annotations."""
    methods = inspect.getmembers(dimred.Study, inspect.isfunction)
    assert [name for name, method in methods if "self" not in inspect.signature(method).parameters] == []
