"""What each character has to report at the end of a step."""

from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.states import FELL, STRUCK
from poseblend.scene.kernel import Ints, Row, inline, kernel
from poseblend.scene.maths.vectors import ZERO, length, put, vec

_REPORT_SECONDS = 0.25  # A blow that lasts longer is reported in parts.
_LONGEST_BLOW = 1.0  # Seconds. What pushes on after that is a load.
_SPENT = 0.01  # A blow is reported once a step adds less than this share of it.
_LEAST_PART = 0.05  # Of what was reported. A smaller rest is not worth another event.


@inline
def _close_impact(character: Row, dt: float) -> None:
    """A blow is reported once it is over, and before the fall that it causes."""
    impact = character.impact
    impact.age += dt
    impact.since_report += dt
    size = length(vec(impact.impulse))
    is_due = impact.push <= _SPENT * size or impact.since_report >= _REPORT_SECONDS or character.notices & FELL
    impact.open = impact.push > 0.0 and impact.age < _LONGEST_BLOW
    if (is_due or not impact.open) and size > _LEAST_PART * impact.total:
        character.notices |= STRUCK
        put(impact.reported, vec(impact.impulse))
        put(impact.impulse, ZERO)
        impact.total += size
        impact.since_report = impact.strongest = 0.0
    impact.push = 0.0


@kernel
def collect_notices(characters: Characters, active: Ints, dt: float, out: Ints) -> int:
    """List the characters that have something to report, and count them."""
    count = 0
    for row in active:
        if characters[row].impact.open:
            _close_impact(characters[row], dt)
        out[count] = row
        count += characters[row].notices != 0
    return count
