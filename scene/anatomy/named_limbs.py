"""Arms and legs, from their bones' names."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from poseblend.scene.anatomy.humanoid import Limb, Sides
from poseblend.scene.anatomy.names import FINGERS, names_of
from poseblend.scene.anatomy.posed_skeleton import PosedSkeleton
from poseblend.scene.anatomy.roles import SIDES


class _Words(NamedTuple):
    """The parts that a limb's bones may be named as, in their order along it."""

    socket: str  # The upper bone, or the collar bone above it.
    upper: str
    vague: str  # The upper bone or the lower one.
    hinge: str
    lower: str
    end: str


_ARM = _Words("shoulder", "upper_arm", "arm", "elbow", "lower_arm", "hand")
_LEG = _Words("hip", "upper_leg", "leg", "knee", "lower_leg", "foot")
_MOST_BONES, _LONGEST_CHAIN = 200, 12  # That are named as parts of one limb.
_SAME_PLACE = 1e-4  # Of the skeleton's size.
_SHORTEST_UPPER = 0.6  # Of the next bone. A shorter `Shoulder` above an `Arm` is a collar bone.
_LOWER_OVER_UPPER = 0.3, 3.0  # For a hand or a foot that is not named, or does not hang from its limb.
_NO_HAND_FROM = 0.9  # Of the bone above. A `Hand` or a `Foot` this long, in a limb of two bones, is the lower one.


def named_limbs(skeleton: PosedSkeleton) -> tuple[Sides, Sides] | None:
    """Legs and arms. Of several sets, such as a control rig's, the one that is most whole and carries the mesh."""
    finder, limbs = _Finder(skeleton), list[Limb]()
    for words, side in itertools.product((_LEG, _ARM), SIDES):
        limb = finder.best(words, side, limbs[0].upper if limbs else -1)
        if limb is None:
            return None
        limbs.append(limb)
    return (limbs[0], limbs[1]), (limbs[2], limbs[3])


class _Finder:
    def __init__(self, skeleton: PosedSkeleton) -> None:
        self._skeleton, self._tree, self._gap = skeleton, skeleton.tree, skeleton.gap
        self._names, asset = list(names_of(skeleton.asset)), skeleton.asset
        self._joints, self._tiny = asset.skeleton.joints, _SAME_PLACE * max(skeleton.reach.values(), default=0.0)
        self._nodes = [node for node in asset.skeleton.shown if self._names[node].side and self._is_bone(node)]
        for side in SIDES:  # A lone palm is the hand. Several are the first bones of fingers.
            own = [node for node in self._nodes if self._names[node].side == side]
            hands = [node for node in own if self._names[node].part in ("hand", "palm")]
            if len(hands) == 1:
                self._names[hands[0]] = replace(self._names[hands[0]], part="hand")

    def best(self, words: _Words, side: str, near: int) -> Limb | None:
        names, chains = self._names, dict[int, list[int]]()
        own = [node for node in self._nodes if names[node].side == side and names[node].part in words][:_MOST_BONES]
        for node in own:
            above = next((chains[each] for each in self._tree.lineage(node) if each in chains), [])
            repeats = above and names[above[-1]].part == names[node].part and self._gap(above[-1], node) <= self._tiny
            chains[node] = above if repeats or len(above) == _LONGEST_CHAIN else [*above, node]
        limbs = [limb for chain in chains.values() if (limb := self._read(chain, words))]
        if not any(limb.lower is not None for limb in limbs):  # Some exports hang every bone from the root.
            by_part = {names[node].part: node for node in sorted(own, key=lambda node: self._merit([node]))}
            apart = self._read([by_part[part] for part in words if part in by_part], words)
            limbs += [apart] if apart else []
        kin = {node: -place for place, node in enumerate(self._tree.lineage(near))}

        def rank(limb: Limb) -> tuple[float, ...]:
            nearness = next((kin[each] for each in self._tree.lineage(limb.upper) if each in kin), -len(kin))
            skinned, count, *others = self._merit(limb.bones)
            onward = len(self._tree.children[limb.bones[-1]])  # A hand has fingers, and a wrist's helper has none.
            is_ended = names[limb.bones[-1]].part == words.end
            return skinned, count, is_ended, nearness, *others, onward, self._gap(limb.upper, limb.bones[-1])

        return self._completed(max(limbs, key=rank), words, side) if limbs else None

    def _is_bone(self, node: int) -> bool:
        """Meshes are often named after the bones that they hang from."""
        name, skeleton = self._names[node], self._skeleton
        is_leaf = self._joints and node not in self._joints and not self._tree.children[node]
        if is_leaf and (node not in skeleton.asset.model.flesh or self._tree.parents[node] in self._joints):
            return False
        return not (name.is_end or name.is_helper or name.is_animal) and (not name.is_control or node in skeleton.flesh)

    def _merit(self, bones: list[int]) -> tuple[int, ...]:
        return (
            sum(bone in self._skeleton.bones for bone in bones),
            len(bones),
            sum(bone in self._joints for bone in bones),
            -sum(self._names[bone].strange_words for bone in bones),
        )

    def _read(self, chain: list[int], words: _Words) -> Limb | None:
        def named(bones: Sequence[int], *parts: str) -> list[int]:
            return [bone for bone in bones if self._names[bone].part in parts]

        end = next(iter(named(chain[1:], words.end)), None)
        chain = chain if end is None else chain[: chain.index(end)]
        if hinges := named(chain, words.hinge, words.lower):
            lower = [bone for bone in hinges if self._gap(bone, hinges[0]) <= self._tiny][-1]
            above, below = chain[: chain.index(hinges[0])], chain[chain.index(lower) :]
            uppers = named(above, words.upper) or named(above, words.vague) or named(above, words.socket)[::-1]
            # The Chinese for a foot is the Japanese for a leg.
            end = next(iter(named(below, words.vague)), None) if end is None else end
            return Limb(uppers[0], lower, end) if uppers else None
        sockets, shafts = named(chain, words.socket), named(chain, words.upper)[:1]
        shafts += named(chain[chain.index(shafts[0]) :] if shafts else chain, words.vague)
        if end is None:
            return self._numbered(shafts)
        if len(shafts) == 1 and sockets and self._names[shafts[0]].part == words.vague:
            is_collar = self._gap(sockets[-1], shafts[0]) < _SHORTEST_UPPER * self._gap(shafts[0], end)
            shafts = shafts if is_collar or self._between(shafts[0], end) else [sockets[-1], *shafts]
        upper = next(iter(shafts or sockets[::-1]), None)
        if upper is None:
            return None
        middles = shafts[1:] or self._between(upper, end)
        return Limb(upper, min(middles, key=lambda bone: self._imbalance(upper, bone, end), default=None), end)

    def _numbered(self, bones: list[int]) -> Limb | None:
        """`arm1`, `arm2` and so on. Past four of them, shape is the better judge."""
        if len(bones) <= 2:
            return Limb(*bones) if bones else None
        runs = [bones[start : start + 3] for start in range(len(bones) - 2)]
        return Limb(*min(runs, key=lambda run: self._imbalance(*run))) if len(bones) <= 4 else None

    def _imbalance(self, upper: int, lower: int, end: int) -> float:
        short, long = sorted((self._gap(upper, lower), self._gap(lower, end)))
        return 1.0 - short / (long or 1.0)

    def _between(self, upper: int, end: int) -> list[int]:
        lineage = list(self._tree.lineage(end))
        inner = lineage[1 : lineage.index(upper)] if upper in lineage else []
        return [bone for bone in inner if self._names[bone].is_plain and self._imbalance(upper, bone, end) < 0.8]

    def _completed(self, limb: Limb, words: _Words, side: str) -> Limb:
        """With the bones that have no telling name, and with a hand or a foot that hangs elsewhere."""
        upper, lower, end = limb.upper, limb.lower, limb.end
        if lower is None and end is not None:
            onward = [each for each in self._tree.children[end] if self._names[each].part not in ("toe", *FINGERS)]
            is_last = len(onward) != 1 or self._names[onward[0]].is_control  # What a hand holds is no part of the arm.
            if is_last or self._gap(end, onward[0]) < _NO_HAND_FROM * self._gap(upper, end):
                return limb
            lower, end = (end, None) if self._is_onward(upper, end, onward[0]) else (None, end)
        elif lower is None:
            lower = self._heir(upper)
        if lower is None or end is not None:
            return Limb(upper, lower, end)
        shortest, longest = (ratio * self._gap(upper, lower) for ratio in _LOWER_OVER_UPPER)
        loose = [
            node
            for node in self._nodes
            if (self._names[node].side, self._names[node].part) == (side, words.end) and node in self._skeleton.bones
        ]
        ends = [each for each in (*loose, self._heir(lower)) if each is not None and each not in limb.bones]
        return Limb(upper, lower, next((each for each in ends if shortest < self._gap(lower, each) < longest), None))

    def _is_onward(self, first: int, second: int, third: int) -> bool:
        """A foot stands out from its leg, and a shin goes on."""
        one, other = self._gap(first, second), self._gap(second, third)
        return self._gap(first, third) ** 2 > one**2 + other**2 + 0.6 * one * other

    def _heir(self, bone: int) -> int | None:
        """The only bone that carries a limb on, if its name does not make it something else."""
        names, children = self._names, self._skeleton.children.get(bone, [])
        children = [each for each in children if names[each].is_plain and self._gap(bone, each) > self._tiny]
        if len(children) != 1 or names[children[0]].part is not None:
            return None
        is_mesh = children[0] in self._skeleton.flesh and not self._joints and not self._tree.children[children[0]]
        return None if is_mesh and not names[children[0]].side else children[0]
