"""The `dimred` console script, which dispatches to the three commands."""

import argparse
import sys
from importlib import import_module
from pathlib import Path
from typing import NoReturn

from dimred.cli.exit import exit_with

COMMAND_MODULES = {"run": "dimred.run", "predict": "dimred.predict", "report": "dimred.report.__main__"}

EPILOG = """\
commands:
  run      run a study and write its report
  predict  apply a study's recommended pipeline to new rows
  report   draw a stored study's report again

'dimred COMMAND --help' lists a command's arguments.
"""


def dispatch_command(argv: list[str]) -> int:
    """Run the command that `argv[0]` names with the arguments `argv[1:]`, and return its exit status."""
    parser = argparse.ArgumentParser(
        prog="dimred",
        usage="%(prog)s {run,predict,report} [arguments ...]",
        description="PCA or LDA, with which scaling and how many components?",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("command", choices=COMMAND_MODULES, help=argparse.SUPPRESS)
    command = parser.parse_args(argv[:1]).command
    return import_module(COMMAND_MODULES[command]).main(argv[1:])


def main() -> NoReturn:
    """Run `sys.argv` as `python -m dimred.COMMAND` would, and exit."""
    # `python -m` finds plug-ins in the working directory. It is appended so that it shadows no package.
    sys.path.append(str(Path.cwd()))
    exit_with(lambda: dispatch_command(sys.argv[1:]))


if __name__ == "__main__":
    main()
