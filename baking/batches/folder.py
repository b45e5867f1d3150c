"""A batch's folder: its takes, and the manifest that says what they are."""

import contextlib
import hashlib
import json
import os
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from poseblend.baking.batches.results import Result
from poseblend.scene.errors import Conflict, Invalid, quoted
from poseblend.scene.files import write_whole

MANIFEST, VERSION = "manifest.json", 1
_FORMAT = "poseblend-batch"
_JOURNAL = "unfinished.jsonl"  # Entries that the manifest does not have yet. Adding a line is cheap; rewriting is not.


class BatchFolder:
    """A take's files are in place before its entry is, so an interruption at any moment loses only work."""

    def __init__(self, path: Path, identity: dict[str, Any]) -> None:
        self._path, self._identity = path, identity
        self.entries: dict[int, dict[str, Any]] = {}

    @contextlib.contextmanager
    def opened(self) -> Iterator[None]:
        try:
            self._path.mkdir(parents=True, exist_ok=True)
            with _locked(self._path):
                self._read()
                self._write_manifest()
                try:
                    yield
                finally:
                    self._write_manifest()
        except OSError as error:
            raise Invalid(
                "cannot_write", f"Cannot use the folder {quoted(str(self._path))}: {error.strerror}."
            ) from None

    def has(self, number: int) -> bool:
        """Whether the take was done, and its files are still what was written."""
        entry = self.entries.get(number)
        return entry is not None and entry["status"] == "done" and all(map(self._is_sound, entry["files"].items()))

    def add(self, result: Result) -> None:
        for name, data in result.files.items():
            write_whole(self._path / name, data)
        with (self._path / _JOURNAL).open("a") as journal:
            journal.write(json.dumps(result.entry) + "\n")
        self.entries[result.entry["take"]] = result.entry

    def _is_sound(self, file: tuple[str, str]) -> bool:
        path = self._path / file[0]
        return path.is_file() and hashlib.sha256(path.read_bytes()).hexdigest() == file[1]

    def _read(self) -> None:
        if not (self._path / MANIFEST).exists():
            if any(self._path.glob("take-*")) or (self._path / _JOURNAL).exists():
                raise self._taken(f"has takes but no {MANIFEST}")
            return
        try:
            manifest = json.loads((self._path / MANIFEST).read_bytes())
            is_ours, is_newer = manifest["format"] == _FORMAT, manifest["version"] > VERSION
            self.entries = {} if is_newer else dict(map(_numbered, manifest["takes"]))
        except (ValueError, LookupError, TypeError, AttributeError):
            is_ours = is_newer = False
        if not is_ours or is_newer:
            raise self._taken(f"has a {MANIFEST} that is {'of a newer release' if is_ours else 'damaged or foreign'}")
        if changed := [key for key, value in self._identity.items() if manifest.get(key) != value]:
            if any(entry["status"] == "done" for entry in self.entries.values()) or (self._path / _JOURNAL).exists():
                raise self._taken(f"holds a batch that differs in its {' and '.join(changed)}")
            self.entries = {}
        with contextlib.suppress(FileNotFoundError):
            for line in (self._path / _JOURNAL).read_bytes().splitlines():
                with contextlib.suppress(ValueError, LookupError, TypeError, AttributeError):  # It was cut short.
                    self.entries.update([_numbered(json.loads(line))])
        for partial in self._path.glob(f".{'[0-9a-f]' * 12}.partial"):
            partial.unlink()

    def _write_manifest(self) -> None:
        """With a line for each take, in order."""
        head = {"format": _FORMAT, "version": VERSION, **self._identity}
        fields = "".join(f" {json.dumps(key)}: {json.dumps(value, sort_keys=True)},\n" for key, value in head.items())
        takes = ",".join(f"\n  {json.dumps(entry)}" for _, entry in sorted(self.entries.items()))
        write_whole(self._path / MANIFEST, f'{{\n{fields} "takes": [{takes}\n ]\n}}\n'.encode())
        (self._path / _JOURNAL).unlink(missing_ok=True)

    def _taken(self, cause: str) -> Conflict:
        return Conflict("folder_taken", f"The folder {quoted(str(self._path))} {cause}. Choose another, or empty it.")


def _numbered(entry: dict[str, Any]) -> tuple[int, dict[str, Any]]:
    if entry["status"] not in ("done", "failed") or not isinstance(entry["files"], dict):
        raise ValueError("not an entry")
    return int(entry["take"]), entry


@contextlib.contextmanager
def _locked(folder: Path) -> Iterator[None]:
    if sys.platform == "win32":
        yield
        return
    import fcntl

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        try:
            fcntl.flock(descriptor, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise Conflict("folder_taken", f"Another batch is writing to {quoted(str(folder))}. Wait for it.") from None
        except OSError:  # Some network file systems have no locks.
            pass
        yield
    finally:
        os.close(descriptor)
