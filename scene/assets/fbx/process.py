"""Running the converter in a throwaway process, since ufbx is native code that can crash."""

import contextlib
import os
import signal
import subprocess
import sys
import threading
from collections.abc import Callable
from pathlib import Path

import poseblend
from poseblend.scene.assets.fbx.messages import Job, receive, send
from poseblend.scene.assets.options import METRES_IN, AssetOptions
from poseblend.scene.errors import Invalid
from poseblend.scene.limits import Limits

# It must run this very copy of the package, whatever the working folder holds.
_ROOT = str(Path(poseblend.__file__).parents[1])
_PROGRAM = f"import sys; sys.path.insert(0, {_ROOT!r}); import poseblend.scene.assets.fbx.converter.main as m; m.main()"
_PATIENCE = (
    5  # Seconds on the clock for each of processor time, so that a busy machine refuses no more than an idle one.
)
_ONE_THREAD = {"OPENBLAS_NUM_THREADS": "1"}  # Each further thread would reserve memory that counts against the cap.


def unreadable(cause: str) -> Invalid:
    return Invalid("invalid_asset", f"The FBX file cannot be read: {cause.rstrip('.')}. Export it again.")


def to_glb(data: bytes, options: AssetOptions, find_texture: Callable[[str], bytes | None], limits: Limits) -> bytes:
    maxima = {name: limits._maximum(name) for name in Limits.model_fields}
    job = Job(METRES_IN[options.unit] if options.unit else None, options.up_axis, options.encoding, maxima)
    command, pipe, timed_out = [sys.executable, "-P", "-c", _PROGRAM], subprocess.PIPE, threading.Event()
    child = subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL, env=os.environ | _ONE_THREAD)
    assert child.stdin and child.stdout

    def time_out() -> None:
        timed_out.set()
        child.kill()

    timer = threading.Timer(min(_PATIENCE * maxima["max_fbx_seconds"], threading.TIMEOUT_MAX), time_out)
    try:
        timer.start()
        send(child.stdin, job._asdict(), data)
        answer, glb = receive(child.stdout)
        while "texture" in answer:
            send(child.stdin, {}, find_texture(answer["texture"]) or b"")
            answer, glb = receive(child.stdout)
    except (EOFError, OSError):
        code = child.wait()
        if timed_out.is_set() or (sys.platform != "win32" and code == -signal.SIGXCPU):
            raise limits.exceeded("max_fbx_seconds") from None
        ending = signal.strsignal(-code) if code < 0 else f"exit code {code}"
        raise unreadable(f"its reader crashed ({ending}), so it is probably damaged") from None
    finally:
        timer.cancel()
        child.kill()
        with contextlib.suppress(OSError), child:  # Closes its pipes, and waits for it.
            pass
    if "limit" in answer:
        raise limits.exceeded(answer["limit"])
    if "fault" in answer:
        raise unreadable(answer["fault"])
    return glb
