"""Which moments of a take a sheet shows."""

import numpy as np

from poseblend.baking.footage import Footage
from poseblend.baking.timeline import Timeline
from poseblend.physics.characters.specs import STATES
from poseblend.scene.kernel import Array
from poseblend.scene.maths.poses import POSITION

# How much a move counts in each state. A get-up is a clip, and much the same every time.
_INTEREST = np.array([{"animated": 0.4, "getting_up": 0.5}.get(state, 1.0) for state in STATES])
_MOST_CALM = 0.2  # Of the frames, for clips that only play on, if anything else happens.
_STEADY = 0.05  # Of the frames, for time itself.
_LEAD_IN, _AFTERMATH = 0.25, 0.5  # Seconds around an event that are part of it.
_MARKED, _NOTABLE = ("hit", "tripped", "slipped"), ("landed", "joint_broken")
_MOST_MARKS, _MARKS_APART = 4, 0.25  # And the seconds between two.


def telling_times(footage: Footage, steps: Timeline, count: int) -> Array:
    """Some of the times of `steps`. They are closer together where more happens, and a hit gets its own frame."""
    if len(steps) <= count:
        return steps.times
    action, calm = _moves(footage, steps)
    if action.any():
        calm *= min(1.0, _MOST_CALM / (1.0 - _MOST_CALM) * action.sum() / max(calm.sum(), 1e-300))
    story = np.concatenate([[0], np.cumsum(action + calm + _STEADY * (action + calm).mean() + 1e-9)])
    frames = np.interp(np.linspace(0, story[-1], count), story, np.arange(len(steps))).round().astype(int)
    free = list(range(1, count - 1))
    for frame in _marks(footage, steps):
        frames[free.pop(int(np.abs(frames[free] - frame).argmin()))] = frame
    order = np.arange(count)  # No two may be the same.
    frames = np.minimum(np.maximum.accumulate(np.sort(frames) - order), len(steps) - count) + order
    return np.asarray(steps.times[frames])


def _moves(footage: Footage, steps: Timeline) -> tuple[Array, Array]:
    """Metres in each step: of what is disturbed or near an event, and of clips that play on."""
    action, calm = np.zeros((2, len(steps) - 1))
    times = steps.start + steps.times[1:]
    for actor in footage.actors:
        states = steps.nearest(actor.states)[1:]
        places, distances = actor.bones(POSITION), np.empty((len(steps) - 1, len(actor.asset.names)))
        for bone, own in enumerate(distances.T):
            own[:] = np.linalg.norm(np.diff(steps.numbers(places[:, bone]), axis=0), axis=1)
        moves = distances.mean(axis=1)
        moves *= _INTEREST[states] * ~steps.nearest(actor.cuts)[1:]
        is_action = states != STATES.index("animated")
        for event in footage.events:
            if event.type in _MARKED + _NOTABLE and event.get("actor") == actor.id:
                is_action |= (event.time - _LEAD_IN < times) & (times < event.time + _AFTERMATH)
        action, calm = action + moves * is_action, calm + moves * ~is_action
    for prop in () if footage.actors else footage.props:
        moves = np.linalg.norm(np.diff(steps.numbers(prop.poses[:, POSITION]), axis=0), axis=1)
        action += moves * ~steps.nearest(prop.cuts)[1:]
    return action, calm


def _marks(footage: Footage, steps: Timeline) -> list[int]:
    marks: list[int] = []
    for event in footage.events:
        frame = round((event.time - steps.start) * steps.fps)
        is_new = not marks or frame - marks[-1] > _MARKS_APART * steps.fps
        if event.type in _MARKED and 0 < frame < len(steps) - 1 and is_new:
            marks.append(frame)
    return marks[:_MOST_MARKS]
