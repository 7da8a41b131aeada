"""dimred report: draw a stored study's report again."""

import argparse
from pathlib import Path

from dimred.cli.exit import exit_with, printable

EPILOG = """\
example:
  dimred report results/example

Writes report.html, report.md, figures/ and tables/ in the study's folder.
It needs neither the data nor any plug-in, and fits nothing.
"""


def main(argv: list[str] | None = None) -> int:
    parser = argparse.ArgumentParser(
        prog="dimred report",
        description="Draw a study's report again from its stored results.",
        epilog=EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("study", metavar="STUDY_DIR", type=Path, help="the folder that holds study.json")
    folder = parser.parse_args(argv).study.expanduser()

    from dimred.report import write_report
    from dimred.store.folder import locked
    from dimred.store.study_files import read

    results = read(folder)  # first, so that no lock file is left in a folder that is not a study's
    with locked(folder):
        write_report(results, folder)
    print(printable(str(folder / "report.html")))
    return 0


if __name__ == "__main__":
    exit_with(main)
