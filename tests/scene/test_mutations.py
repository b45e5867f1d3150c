"""However a file is damaged, it plays or it is refused with a cause, in bounded memory and time."""

import contextlib
import json
import re
import signal
import tracemalloc

import numpy as np
import pytest

from poseblend import PhysicsWorld, PoseblendError, load_asset
from tests.support.archives import zipped
from tests.support.bvh import written
from tests.support.figures import figure
from tests.support.files import BVH, human_bones, slider

ODD_VALUES = [-1, 0, 1, 2, 7, 255, 10**6, 10**9, 2**53, 1e-30, 1e-7, 1e11, -1e11, 1e308, float("nan"), "", None, [], {}]
ODD_WORDS = ["0", "-1", "1e11", "1e-300", "1e999", "nan", "99999999", "{", "}", "JOINT", "End", "Xscale", "\n", ""]


@contextlib.contextmanager
def capped(megabytes, cpu_seconds):
    def overrun(*_):
        raise TimeoutError(f"it took over {cpu_seconds} s")

    usual = signal.signal(signal.SIGVTALRM, overrun)
    signal.setitimer(signal.ITIMER_VIRTUAL, cpu_seconds)
    tracemalloc.start()
    try:
        yield
    finally:
        peak = tracemalloc.get_traced_memory()[1]
        tracemalloc.stop()
        signal.setitimer(signal.ITIMER_VIRTUAL, 0)
        signal.signal(signal.SIGVTALRM, usual)
        assert peak < megabytes << 20


def plays(data, guard):
    try:
        with guard:
            asset = load_asset(data)
        with PhysicsWorld(ground=True) as world:
            actor = world.add_actor(
                asset, clip=0 if asset.clips else None, ragdoll={} if asset.skeleton.joints else None
            )
            world.step(2)
            if actor.ragdoll:
                actor.fall()
                world.step(2)
                actor.get_up()
                world.step(2)
            assert np.isfinite(actor.poses()).all()
    except PoseblendError as error:
        assert len(str(error).split()) > 3 and len(str(error)) < 2000
        return False
    return True


def slots(value):
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        yield from slots(value[key])


def with_json_changed(data, rng):
    size = int.from_bytes(data[12:16], "little")
    document = json.loads(data[20 : 20 + size])
    part = document[rng.choice(sorted(document))]
    holder, key = (found := list(slots(part)) or list(slots(document)))[rng.integers(len(found))]
    if rng.random() < 0.15:
        del holder[key]
    else:
        holder[key] = ODD_VALUES[rng.integers(len(ODD_VALUES))]
    text = json.dumps(document).encode()
    body = len(text).to_bytes(4, "little") + b"JSON" + text + data[20 + size :]
    return data[:8] + (12 + len(body)).to_bytes(4, "little") + body


def with_bytes_changed(data, rng):
    changed = np.frombuffer(data, np.uint8).copy()
    changed[rng.integers(len(data), size=2)] = rng.integers(256, size=2)
    return changed.tobytes()


def with_a_word_changed(data, rng):
    parts = re.split(r"(\s+)", data.decode())
    parts[2 * rng.integers(len(parts) // 2)] = rng.choice(ODD_WORDS)
    return "".join(parts).encode()


CASES = {
    "glb": (lambda: slider().glb(), with_json_changed, 150),
    "skinned glb": (lambda: figure("chibi", walk=True)[0].source, with_json_changed, 80),
    "glb bytes": (lambda: figure("chibi", walk=True)[0].source, with_bytes_changed, 40),
    "zip bytes": (lambda: zipped({"a.gltf": slider().text("b"), "b": slider().binary}), with_bytes_changed, 150),
    "bvh": (BVH.encode, with_a_word_changed, 100),
    "human bvh": (lambda: written(human_bones(), np.full((2, 3), 0.9)).encode(), with_a_word_changed, 30),
}


@pytest.mark.parametrize("case", CASES)
def test_a_damaged_file_plays_or_is_refused(case):
    (make, mutate, count), rng = CASES[case], np.random.default_rng(0)
    data = make()
    assert plays(data, contextlib.nullcontext())  # This also compiles what the others need.
    outcomes = {plays(mutate(data, rng), capped(megabytes=50, cpu_seconds=20)) for _ in range(count)}
    assert outcomes == {True, False}
