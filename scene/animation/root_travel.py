"""The root travel stage: carrying a pose to where its clips have taken it.

During a fade, every playback is slid along the floor after each step, until its root is where the blended root is. So
each adds only its own step's move to the next blend: the roots blend as velocities, and nothing slides back.
"""

from poseblend.scene.animation.records import Bindings, Layers, Playbacks, first_playback, next_layer
from poseblend.scene.kernel import Floats2, Row, always_inline, inline
from poseblend.scene.maths.poses import NO_FRAME, NO_SCALE, Frame, chain, frame, pose, put_frame, undone
from poseblend.scene.maths.quaternions import about_y, inverse, multiply, rotate, yaw_of
from poseblend.scene.maths.vectors import Vec, scaled, sub, times, vec


@inline
def root_of(poses: Floats2, root_path: Bindings) -> Frame:
    """The root bone's frame in the actor's space."""
    total, scale = NO_FRAME, NO_SCALE
    for at in range(len(root_path)):
        position, rotation, own_scale = pose(poses[root_path[at].index])
        total, scale = chain(total, (times(position, scale), rotation)), times(scale, own_scale)
    return total


@inline
def correction(found: Frame, wanted: Frame) -> Frame:
    """A blend of local poses swings the root about the nodes above it. This puts it right, and keeps those level."""
    turn = about_y(yaw_of(multiply(wanted[1], inverse(found[1]))))
    return sub(wanted[0], rotate(turn, found[0])), turn


@always_inline
def carry(player: Row, bindings: Bindings, travel: Frame, poses: Floats2) -> None:
    """Move a whole pose by a frame in the actor's space."""
    if travel == NO_FRAME:
        return
    space = frame(player.space)
    position, rotation = chain(undone(space), chain(travel, space))
    local = scaled(position, 1.0 / player.space_scale), rotation
    for at in range(len(bindings)):
        if bindings[at].carried:
            put_frame(poses[bindings[at].index], chain(local, frame(poses[bindings[at].index])))


@inline
def _next_travelling(layers: Layers, index: int) -> int:
    index = next_layer(layers, index)
    while index >= 0 and (layers[index].named or layers[index].driven):
        index = next_layer(layers, index)
    return index


@always_inline
def survey_travel(layers: Layers, playbacks: Playbacks, lowest: int) -> tuple[Frame, bool, bool]:
    """Of the playbacks that show, from the layer `lowest` up.

    Gives the topmost one's travel, whether some other has another, and whether their roots blend as velocities.
    """
    at = _next_travelling(layers, lowest) if layers[lowest].driven else lowest
    travel = NO_FRAME if layers[lowest].driven else frame(playbacks[layers[lowest].newest].travel)
    differs = as_velocities = False
    while at >= 0:
        index = first = first_playback(layers[at], playbacks)
        as_velocities |= at != lowest and layers[at].carries_on
        while index >= 0:
            differs |= frame(playbacks[index].travel) != travel
            as_velocities |= index != first and playbacks[index].carries_on
            travel, index = frame(playbacks[index].travel), playbacks[index].newer
        at = _next_travelling(layers, at)
    return travel, differs, as_velocities


@inline
def gather_roots(layers: Layers, playbacks: Playbacks, lowest: int, space: Frame, root: Vec) -> None:
    """Slide each playback that shows until its root is over or under `root`, which is in the frame `space`."""
    at = _next_travelling(layers, lowest) if layers[lowest].driven else lowest
    while at >= 0:
        index = first_playback(layers[at], playbacks)
        while index >= 0:
            playback = playbacks[index]
            x, _, z = rotate(space[1], sub(root, vec(playback.root)))
            playback.travel[0] += x
            playback.travel[2] += z
            index = playback.newer
        at = _next_travelling(layers, at)
