"""The converter's process: it takes one job on its standard input, answers on its standard output, and ends."""

import contextlib
import gc
import os
import signal
import sys
import warnings

from poseblend.scene.assets.fbx.converter.conversion import convert
from poseblend.scene.assets.fbx.converter.source import Fault, PastLimit
from poseblend.scene.assets.fbx.messages import Job, receive, send

_MOST_CAUSE_CHARACTERS = 200


def main() -> None:
    gc.disable()
    warnings.simplefilter("ignore")
    requests, answers = sys.stdin.buffer, sys.stdout.buffer
    header, data = receive(requests)
    job = Job(**header)
    _cap(job.limits["max_fbx_memory_bytes"], job.limits["max_fbx_seconds"])

    def find_texture(path: str) -> bytes:
        send(answers, {"texture": path})
        return receive(requests)[1]

    try:
        send(answers, {}, convert(data, job, find_texture))
    except PastLimit as error:
        send(answers, {"limit": str(error)})
    except MemoryError:
        send(answers, {"limit": "max_fbx_memory_bytes"})
    except Fault as error:
        send(answers, {"fault": str(error)})
    except Exception as error:  # ufbx lets through much that is inconsistent.
        send(answers, {"fault": f"its parts do not fit together ({repr(error)[:_MOST_CAUSE_CHARACTERS]})"})
    os._exit(0)  # ufbx crashes when Python tidies up.


def _cap(memory_bytes: int, seconds: int) -> None:
    """Past its processor time it gets SIGXCPU, which ends it even inside ufbx, or once its parent is gone."""
    if sys.platform != "win32":
        import resource

        signal.signal(signal.SIGXCPU, signal.SIG_DFL)
        caps = {resource.RLIMIT_AS: memory_bytes, resource.RLIMIT_CPU: min(seconds, 2**31), resource.RLIMIT_CORE: 0}
        for kind, cap in caps.items():
            with contextlib.suppress(ValueError, OSError, OverflowError):  # It is lower already, or macOS refuses.
                resource.setrlimit(kind, (cap, resource.getrlimit(kind)[1]))
