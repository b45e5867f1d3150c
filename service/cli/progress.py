"""What long commands show while they work. It goes to standard error."""

import contextlib
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from pathlib import Path

from rich.console import Console
from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn, TimeRemainingColumn

import poseblend

_SECONDS_BETWEEN_LINES = 10


@contextlib.contextmanager
def progress_bar(unit: str) -> Iterator[Callable[[int, int], None]]:
    """Gives a function to tell how many are done, and of how many. A log gets a line now and then instead."""
    console, last_line = Console(stderr=True), time.monotonic()
    columns = BarColumn(), MofNCompleteColumn(), TextColumn(unit), TimeRemainingColumn()
    bar = Progress(*columns, console=console, transient=True, refresh_per_second=4)
    task = bar.add_task(unit, total=None)

    def show(done: int, total: int) -> None:
        nonlocal last_line
        bar.update(task, completed=done, total=total)
        if not console.is_terminal and time.monotonic() > last_line + _SECONDS_BETWEEN_LINES:
            last_line = time.monotonic()
            console.print(f"{done}/{total} {unit}")

    with bar if console.is_terminal else contextlib.nullcontext():
        yield show


def compile_if_first_run() -> None:
    """On all cores, and with a word of why it takes so long."""
    from poseblend.scene.kernel_cache import FULL, cache_folder, folder_with

    if folder_with(FULL):
        return
    folder, console = cache_folder(), Console(stderr=True)
    if folder is None:
        console.print("Compiling. Set POSEBLEND_CACHE to a folder that can be written, and it happens only once.")
    elif not any(folder.iterdir()):
        console.print("Compiling, which takes a few minutes and happens only once.")
        with console.status("") if console.is_terminal else contextlib.nullcontext():
            # If this fails, each kernel is compiled when it is first called.
            command = [sys.executable, "-m", "poseblend", "warm"]
            subprocess.run(command, cwd=Path(poseblend.__file__).parents[1], capture_output=True, check=False)
