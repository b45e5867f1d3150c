"""What a humanoid has beyond its trunk and limbs: hair, cloth, wings, weapons and a tail."""

import itertools

import numpy as np

from poseblend.physics.characters.building.draft import Draft, axes_along, capsule_between, fit_capsule, flesh_by_body
from poseblend.scene.anatomy.figure import Figure
from poseblend.scene.kernel import Array

_TAIL_BODIES = 4
_LONGEST_HAND, _WIDEST_HAND = 0.25, 0.08  # In heights, from the wrist and from the line of the forearm.


def dangling_bones(figure: Figure) -> set[int]:
    """Those in branches that reach far from the body that carries them. They must not swell its capsule."""
    skeleton, parts = figure.skeleton, {bone: role for role, bone in figure.roles.items()}
    frame = {above for bone in parts for above in skeleton.tree.lineage(bone)}
    dangling = set()
    for bone in frame.intersection(skeleton.below(figure.roles["hips"])):
        owner = next(each for each in skeleton.tree.lineage(bone) if each in parts)
        is_end = frame.isdisjoint(skeleton.children[owner])
        # Some skins are bound to the marker at the head's end, and not to the head.
        holders = [owner, *skeleton.children[owner]] if parts[owner] == "head" else [owner]
        fleshed = [skeleton.flesh[each] for each in holders if each in skeleton.flesh]
        core = skeleton.flesh.get(owner, max(fleshed, key=len, default=skeleton.rest[[owner]]))
        centre = skeleton.rest[bone] if parts[owner] != "head" else (core.min(axis=0) + core.max(axis=0)) / 2
        allowed = 0.17 * figure.height
        if parts[owner] == "head" or is_end:
            allowed = max(allowed, float(np.linalg.norm(core - centre, axis=1).max()))
        onward = [skeleton.rest[child] for child in skeleton.children[bone] if child in frame]
        for branch in set(skeleton.children[bone]) - frame:
            points = skeleton.points_below(branch)
            if parts[owner].endswith(("arm", "leg")):  # Twist bones lie along the limb, and sleeves do not.
                far = bool(onward) and _from_line(points, centre, onward[0]).max() > 0.08 * figure.height
            else:
                far = np.linalg.norm(points - centre, axis=1).max() > allowed
            if far and parts[owner].endswith("hand"):
                far = not _are_fingers(figure, owner, points)
            if far and skeleton.flesh.get(branch) is not core:
                dangling.update(skeleton.below(branch))
    return dangling


def tail_drafts(figure: Figure, axes: Array) -> list[Draft]:
    """A few bodies for a chain that leads straight back from the hips. `axes` are left, up and forward."""
    skeleton, hips, height = figure.skeleton, figure.roles["hips"], figure.height
    for root in skeleton.children[hips]:
        chain = skeleton.chain(root)
        points = np.array([*skeleton.rest[chain], skeleton.tips[chain[-1]]])
        across, _, ahead = ((points - skeleton.rest[hips]) @ axes / height).T
        is_tail = np.abs(across).max() < 0.03 and ahead.min() < -0.3 and len(chain) > 1
        is_tail = is_tail and root not in skeleton.asset.tree.lineage(hips)
        if is_tail and set(figure.roles.values()).isdisjoint(skeleton.below(root)):
            break
    else:
        return []
    along = np.concatenate([[0.0], np.cumsum(np.linalg.norm(np.diff(points, axis=0), axis=1))])
    marks = np.linspace(0, along[-1], _TAIL_BODIES, endpoint=False)
    joints = sorted({int(np.abs(along[:-1] - mark).argmin()) for mark in marks})
    flesh, drafts = flesh_by_body(skeleton, {chain[joint] for joint in joints}), list[Draft]()
    for start, end in itertools.pairwise([*joints, len(chain)]):
        bone, own = chain[start], axes_along(points[end] - points[start], axes[:, 0])
        capsule = capsule_between(points[start], points[end], 0.02 * height)
        if bone in flesh:
            capsule = fit_capsule(flesh[bone], own, 1, (0.012 * height, 0.1 * height))
        parent = drafts[-1].bone if drafts else hips
        drafts.append(Draft(bone, parent, 1.0, capsule, own, own, ((-50, 50), (-15, 15), (-45, 45))))
    return drafts


def _are_fingers(figure: Figure, hand: int, points: Array) -> bool:
    """A cartoon's are long, but go on along the arm, as what it holds does not."""
    wrist, before = figure.skeleton.rest[[hand, figure.skeleton.tree.parents[hand]]]
    is_near = np.linalg.norm(points - wrist, axis=1).max() < _LONGEST_HAND * figure.height
    return bool(is_near and _from_line(points, before, wrist).max() < _WIDEST_HAND * figure.height)


def _from_line(points: Array, start: Array, end: Array) -> Array:
    way = axes_along(end - start, np.ones(3))[:, 1]
    return np.asarray(np.linalg.norm(np.cross(points - start, way), axis=1))
