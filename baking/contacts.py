"""Which of an actor's bodies touch something in each frame, and with what force.

A fallen character's forces are the solver's. In any other, a clip or a pin does the work of the feet. So there the
support is found by inverse dynamics, `m (a - g)` less all other forces, and shared among the bodies that are down.
"""

import math

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from poseblend.baking.footage import Performance
from poseblend.baking.pose_arrays import blocks, rates
from poseblend.physics.characters.specs import STATES
from poseblend.physics.specs import WorldSpec
from poseblend.scene.anatomy.figure import figure_of
from poseblend.scene.kernel import Array

# In heights.
_NEAR = 0.012  # Clips do not put a foot exactly on the floor,
_HOVER = 0.1  # and if the lowest body is within this, and not in flight, it is what bears the weight.
_NEAREST_LEVER = 0.01

_SMOOTHING = 0.025  # Seconds: the deviation of a bell curve. A clip's acceleration is a spike at each key.
_LOADING = 0.08  # Seconds over which a body takes on its share of the weight, and gives it up.
_GRAZING = 0.1  # The say of a body that is only just down, as a shuffling foot is.
_UPRIGHT = 0.4  # The sine of a shin's slope.
_HAND_OVER = 2  # Steps of a fall in which what shows can still be due to the pin.
_BRIEF = 0.15  # Seconds of no contact that are no flight.
_IN_FLIGHT = 0.7  # A body that needs a greater share of its weight from what it does not touch hangs on a wire.
_SMOOTHING_ROUNDS, _UNPULLING_ROUNDS = 3, 8


def contacts_of(actor: Performance, world: WorldSpec) -> tuple[Array, dict[int, Array]]:
    """(frames, bones) of flags, and for each bone with a body the mean newtons in the step that led to each frame."""
    flags, by_bone = actor.touching.copy(), {}
    if actor.ragdoll and actor.ragdoll.bodies:
        bones = [int(body.bone) for body in actor.ragdoll.bodies]
        is_down, forces = _Support(actor, world, bones).solve()
        flags[:, bones] |= is_down
        forces[~actor.present] = 0.0
        by_bone = dict(zip(bones, forces.swapaxes(0, 1), strict=True))
    return flags & actor.present[:, None], by_bone


class _Support:
    def __init__(self, actor: Performance, world: WorldSpec, bones: list[int]) -> None:
        assert actor.ragdoll and actor.ragdoll.mass
        self._actor, self._world, self._dt, self._mass = actor, world, world.dt, actor.ragdoll.mass
        self._height = figure_of(actor.asset.upright).height * actor.scale
        self._gravity, strength = np.array(world.gravity), float(np.linalg.norm(world.gravity))
        self._up = -self._gravity / strength if strength else np.array([0.0, 1.0, 0.0])
        self._weight, self._gaps = self._mass * strength, actor.clearances[:, bones].astype(float)
        self._measured = np.nan_to_num(actor.forces[:, bones].astype(float))
        self._bones, self._is_known = bones, ~np.isnan(actor.applied[:, 0])

    def solve(self) -> tuple[Array, Array]:
        """Which bodies are down, and the force on each."""
        actor, needed = self._actor, self._needed()
        is_fallen = np.pad(actor.states == STATES.index("fallen"), (_HAND_OVER, 0), "edge")
        is_measured = sliding_window_view(is_fallen, _HAND_OVER + 1).all(axis=1) & ~actor.resting
        is_estimated = ~is_measured & self._is_known & actor.present
        is_down = self._find_down(needed - self._measured.sum(axis=1), is_estimated)
        pressed = np.maximum(self._measured @ self._up, 0.0) * actor.resting[:, None]  # As it was when last awake.
        is_down |= pressed > 0
        forces = np.where((is_estimated[:, None] & is_down)[..., None], 0.0, self._measured)
        forces += self._unopposed(forces, needed, is_down) * is_estimated[:, None, None]
        is_estimated[0] &= len(forces) == 1  # No step led to the first frame, so it takes the second's forces.
        support = self._spread(needed - forces.sum(axis=1), is_estimated, is_estimated & is_down.any(axis=1))
        shares = np.where(pressed.any(axis=1, keepdims=True), pressed, self._levers(support, self._bearing(is_down)))
        forces += support[:, None] * (shares / np.maximum(shares.sum(axis=1, keepdims=True), 1e-300))[..., None]
        if len(forces) > 1:
            forces[0] = forces[1] * (is_down[0] | actor.touching[0, self._bones])[:, None]
        forces[~self._is_known] = np.nan
        return is_down, forces

    def _needed(self) -> Array:
        """What contacts must give in all, for the centre of mass to move as it shows."""
        actor, centres = self._actor, self._actor.centre_of_mass
        velocity = rates(np.diff(centres, axis=0)[:, None] / self._dt, actor.cuts[:, None])[:, 0]
        change = self._mass * np.diff(velocity, axis=0, prepend=velocity[:1]) / self._dt - np.nan_to_num(actor.applied)
        # A hit shows in no velocity where that was taken over from a neighbouring frame.
        is_blind = actor.cuts | (np.arange(len(change)) < 2)
        steady = np.median(np.nan_to_num(actor.applied[:5]), axis=0)
        change[is_blind] = np.where(np.flatnonzero(is_blind)[:, None] < 2, -steady, 0.0)
        return np.asarray(change - self._mass * self._gravity)

    def _find_down(self, missing: Array, is_estimated: Array) -> Array:
        gaps = self._gaps
        if self._world.ground:  # It counts however deep a body is in it, and in recordings that have no clearances.
            assert self._actor.ragdoll and self._actor.ragdoll.bodies
            radii = [body.radius for body in self._actor.ragdoll.bodies]
            gaps = np.fmin(gaps, self._actor.capsule_ends[..., 1].min(axis=0) - radii)
        gaps = np.where(np.isnan(gaps), np.inf, gaps) / self._height
        lowest, is_borne = (
            gaps.min(axis=1, keepdims=True),
            self._smoothed(missing) @ self._up > _IN_FLIGHT * self._weight,
        )
        hovers = (is_borne & is_estimated)[:, None] & (lowest >= _NEAR) & (lowest < _HOVER)
        return np.asarray((gaps < _NEAR) | (hovers & (gaps < lowest + _NEAR / 2)))

    def _unopposed(self, forces: Array, needed: Array, is_down: Array) -> Array:
        """A pin can press a body against an obstacle where no foot could. This takes that part of its force back."""
        sizes, left = np.linalg.norm(forces, axis=2, keepdims=True), needed - forces.sum(axis=1)
        left = np.where(is_down.any(axis=1, keepdims=True), np.minimum(left @ self._up, 0.0)[:, None] * self._up, left)
        most = np.maximum(sizes.sum(axis=1), np.linalg.norm(left, axis=1, keepdims=True))
        return np.asarray(sizes * (left / np.maximum(most, 1e-30))[:, None])

    def _bearing(self, is_down: Array) -> Array:
        """A thick shin can reach the floor beside its foot. Unless the knee is down too, the weight is on the foot."""
        assert self._actor.ragdoll and self._actor.ragdoll.bodies
        bodies, is_bearing = self._actor.ragdoll.bodies, is_down.copy()
        heights, places = self._actor.capsule_ends @ self._up, {body.bone: at for at, body in enumerate(bodies)}
        for at, body in enumerate(bodies):
            if body.foot and body.parent in places:
                shin = places[body.parent]
                is_upright = np.ptp(heights[:, :, shin], axis=0) > _UPRIGHT * math.dist(
                    bodies[shin].start, bodies[shin].end
                )
                is_bearing[:, shin] &= ~(is_down[:, at] & is_upright)
        return is_bearing

    def _smoothed(self, values: Array) -> Array:
        half = int(3 * _SMOOTHING / self._dt)
        bell = np.exp(-0.5 * np.square(np.arange(-half, half + 1) * self._dt / _SMOOTHING))
        padded = np.pad(values, ((half, half), (0, 0)))
        return np.asarray(sliding_window_view(padded, len(bell), axis=0) @ (bell / bell.sum()))

    def _spread(self, needed: Array, is_estimated: Array, is_borne: Array) -> Array:
        """The same impulse in all, made smooth, in frames that have a body down, and never pulling."""
        mask = is_borne[:, None]
        support = needed * mask + self._scattered(self._left_by_flights(needed, is_estimated, is_borne), mask)
        kept = 1.0 - self._smoothed(mask * 1.0)  # What would go to a frame with nothing down stays where it is.
        for _ in range(_SMOOTHING_ROUNDS):
            support = (self._smoothed(support) + kept * support) * mask
        for _ in range(_UNPULLING_ROUNDS if self._weight else 0):
            lift = (support @ self._up)[:, None]
            pull = support * (lift < 0)
            support += self._scattered(pull, lift > 0) - pull
        return np.asarray(support * (support @ self._up >= 0)[:, None] if self._weight else support)

    def _scattered(self, values: Array, mask: Array) -> Array:
        """Each is shared among the frames near it that `mask` has."""
        return np.asarray(self._smoothed(values / np.maximum(self._smoothed(mask * 1.0), 1e-30)) * mask)

    def _left_by_flights(self, needed: Array, is_estimated: Array, is_borne: Array) -> Array:
        """A clip's flight is no exact parabola. The difference goes to its take-off and its landing."""
        left = np.zeros_like(needed)
        edges = np.flatnonzero(np.diff(is_estimated & ~is_borne, prepend=False, append=False))
        for first, last in edges.reshape(-1, 2).tolist():
            ends = [frame for frame in (first - 1, last) if 0 <= frame < len(needed) and is_borne[frame]]
            is_ballistic = needed[first:last].mean(axis=0) @ self._up < _IN_FLIGHT * self._weight
            if ends and (is_ballistic or (last - first) * self._dt < _BRIEF):
                left[ends] += needed[first:last].sum(axis=0) / len(ends)
        return left

    def _levers(self, support: Array, is_down: Array) -> Array:
        """Each body's say: the lever rule, about where the force through the centre of mass meets the floor."""
        up, distance = self._up, np.empty(is_down.shape)
        lift = np.maximum(support @ up, 0.2 * self._weight + 1e-9)
        for some in blocks(len(support)):
            arms = self._actor.capsule_ends[:, some].mean(axis=0) - self._actor.centre_of_mass[some, None]
            away = arms - ((arms @ up) / lift[some, None])[..., None] * support[some, None]
            distance[some] = np.linalg.norm(away - (away @ up)[..., None] * up, axis=2)
        span = max(round(_LOADING / self._dt), 1)
        around = sliding_window_view(np.pad(is_down, ((span, span), (0, 0)), "edge"), 2 * span + 1, axis=0)
        loaded = np.maximum(2 * around.mean(axis=2) - 1, 0.5 / span)
        loaded *= np.nan_to_num(1.0 - self._gaps / (_NEAR * self._height), nan=1.0).clip(_GRAZING, 1.0)
        return np.asarray(is_down * loaded / (distance + _NEAREST_LEVER * self._height + 1e-9))
