"""The user's `physics_weight`, `strength` and `pin` for each limb."""

import numpy as np

from poseblend.physics.characters.records import CONTROLS, WEIGHT
from poseblend.physics.characters.specs import BoneBlend
from poseblend.scene.kernel import Array, Row, inline
from poseblend.scene.maths.vectors import progress

DEFAULT_CONTROLS = (0.0, 1.0, 1.0)


def set_controls(character: Row, chosen: Array, blend: BoneBlend) -> None:
    """`chosen` has a flag for each limb."""
    controls, limbs = character["limbs"]["controls"], np.flatnonzero(chosen)
    for control, name in enumerate(CONTROLS):
        if (value := getattr(blend, name)) is not None:
            at = limbs, control
            controls["fade_from"][at], controls["fade_to"][at] = controls["value"][at], value
            controls["fade_time"][at], controls["fade_duration"][at] = 0.0, blend.fade
            if not blend.fade:
                controls["value"][at] = value
    character["output"]["fading"] = True


@inline
def advance_fades(character: Row, dt: float) -> None:
    output = character.output
    output.fading = output.shows = False
    for index in range(character.count):
        controls = character.limbs[index].controls
        for each in range(3):
            if controls.fade_duration[each] > 0.0:
                controls.fade_time[each] += dt
                t = progress(controls.fade_time[each], controls.fade_duration[each])
                controls.value[each] = (1.0 - t) * controls.fade_from[each] + t * controls.fade_to[each]
                if t == 1.0:
                    controls.fade_duration[each] = 0.0
                output.fading |= t < 1.0
        output.shows |= controls.value[WEIGHT] > 0.0
