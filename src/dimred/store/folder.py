"""A study's folder: whose it is, and who may write to it."""

import json
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from datetime import datetime
from itertools import count
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from dimred.errors import InputError
from dimred.store.files import PARTIAL

LOCK, UNFINISHED = ".lock", ".unfinished"
_NO_ONES_WORK = (LOCK, UNFINISHED, ".DS_Store", "Thumbs.db", "desktop.ini", ".directory")  # file browsers'


def new_folder(name: str, parent: Path = Path("results")) -> Path:
    """Made here and now, so that two runs begun in the same second never share one."""
    stem = f"{datetime.now():%Y%m%d-%H%M%S}-" + re.sub(r"\W+", "_", name)[:40]
    parent.mkdir(parents=True, exist_ok=True)
    for attempt in count(1):
        with suppress(FileExistsError):
            (folder := parent / (stem if attempt == 1 else f"{stem}-{attempt}")).mkdir()
            break
    return folder


def remove_unused_directory(output_directory: Path) -> None:
    """Remove a directory from `new_folder` if it holds nothing but the lock file."""
    if all(path.name == LOCK for path in output_directory.iterdir()):
        shutil.rmtree(output_directory)


@dataclass(frozen=True)
class Claim:
    """A folder that one study has to itself."""

    folder: Path
    checkpoints: Path
    finished: bool  # an earlier run of this study stored its results here
    interrupted: bool  # and this says that one began, but did not reach its end

    def check_code(self, code_fingerprint: str) -> None:
        """A finished study stands for this one only if the same code made it."""
        if self.finished and _stored(self.folder).get("code_fingerprint", "") != code_fingerprint:
            raise InputError(
                f"{self.folder} holds this study as other code made it: a plug-in or a package has changed.\n"
                "Choose another folder, or delete it."
            )


def _stored(folder: Path) -> dict[str, Any]:
    return json.loads((folder / "study.json").read_text(encoding="utf-8-sig"))


def _owner(folder: Path) -> str | None:
    """The fingerprint of the study in the folder; None if it is empty, and "" if it is not a study's."""
    with suppress(OSError, ValueError, LookupError, TypeError):
        return _stored(folder)["fingerprint"]
    if begun := next((folder / UNFINISHED).glob("*"), None):
        return begun.name
    return "" if any(path.name not in _NO_ONES_WORK for path in folder.iterdir()) else None


def _check(folder: Path, fingerprint: str) -> None:
    owner = _owner(folder)
    if owner == "":
        raise InputError(f"{folder} already holds other files. Choose a new or empty folder.")
    if owner not in (None, fingerprint):
        raise InputError(
            f"{folder} holds a study of other data or settings. Choose another folder, or delete it."
        )


@contextmanager
def locked(folder: Path) -> Iterator[None]:
    """The system drops the lock when its process dies, so a killed run never blocks its resumption."""
    lock = FileLock(folder / LOCK, blocking=False)
    try:
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is writing to {folder}.") from None
    try:
        yield
    finally:
        lock.release()


@contextmanager
def claim(folder: Path, fingerprint: str) -> Iterator[Claim]:
    """Sole use of a folder that is empty or holds this same study. Checkpoints go when the block succeeds."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError, PermissionError) as error:
        raise InputError(f"Cannot make the folder {folder}: {error.strerror}.") from error
    if not (folder / LOCK).exists():
        _check(folder, fingerprint)  # before a lock file is left among someone's files
    with locked(folder):
        _check(folder, fingerprint)
        checkpoints, finished = folder / UNFINISHED / fingerprint, (folder / "study.json").exists()
        interrupted = checkpoints.exists()
        if not finished:
            checkpoints.mkdir(parents=True, exist_ok=True)
        for partial in folder.rglob(f".*{PARTIAL}"):
            partial.unlink()
        try:
            yield Claim(folder, checkpoints, finished, interrupted)
        except InputError:
            if not (finished or interrupted):  # free the folder for the corrected command
                shutil.rmtree(folder / UNFINISHED)
                shutil.rmtree(folder / "jobs", ignore_errors=True)
                (folder / "study.log").unlink(missing_ok=True)
            raise
        shutil.rmtree(folder / UNFINISHED, ignore_errors=True)
