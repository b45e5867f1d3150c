"""A character's states, and every way from one to another."""

from poseblend.physics.characters.records import Characters
from poseblend.physics.characters.specs import CharacterState
from poseblend.scene.kernel import Row, inline, kernel

# Snapshots hold these, so only append.
ANIMATED, REACTING, FALLEN, GETTING_UP, LEAVING_FLOOR, GETTING_UP_HIT = range(6)
# Users see the last two as getting up: while the lying pose fades out, and while a hit staggers one who is rising.
STATE_NAMES: tuple[CharacterState, ...] = ("animated", "reacting", "fallen", "getting_up", "getting_up", "getting_up")

HAND_BACK = 0.4  # Seconds for which a get-up fades into the clip, once it is animated again.

# Triggers.
HIT, STEADY, KNOCKED_DOWN, STARTED_UP, LEFT_FLOOR, STANDING = range(6)

# Notices. All but `WANTS_ATTENTION` become events.
STRUCK, RECOVERED, FELL, SETTLED, OUT_OF_BOUNDS, GOT_UP, WANTS_ATTENTION, BLOCKED = (1 << bit for bit in range(8))

# State, trigger, next state, notice. A trigger that has no row for a state does nothing in it.
TRANSITIONS = (
    (ANIMATED, HIT, REACTING, 0),
    (ANIMATED, KNOCKED_DOWN, FALLEN, FELL),
    (REACTING, STEADY, ANIMATED, RECOVERED),
    (REACTING, KNOCKED_DOWN, FALLEN, FELL),
    (FALLEN, STARTED_UP, LEAVING_FLOOR, 0),
    (LEAVING_FLOOR, HIT, FALLEN, FELL),
    (LEAVING_FLOOR, KNOCKED_DOWN, FALLEN, FELL),
    (LEAVING_FLOOR, LEFT_FLOOR, GETTING_UP, 0),
    (GETTING_UP, HIT, GETTING_UP_HIT, 0),
    (GETTING_UP, KNOCKED_DOWN, FALLEN, FELL),
    (GETTING_UP, STANDING, ANIMATED, GOT_UP),
    (GETTING_UP_HIT, STEADY, GETTING_UP, 0),
    (GETTING_UP_HIT, KNOCKED_DOWN, FALLEN, FELL),
    (GETTING_UP_HIT, STANDING, REACTING, GOT_UP),
)


@inline
def fire(character: Row, trigger: int) -> None:
    for state, cause, following, notice in TRANSITIONS:
        if state == character.state and cause == trigger:
            character.state = following
            character.state_changes += 1
            character.notices |= notice
            return


@inline
def take_over(character: Row) -> None:
    """Show the simulation in full from the next step on, starting from the pose that is shown."""
    character.output.adopts |= character.output.override < 1.0


@inline
def knock_down(character: Row) -> None:
    take_over(character)
    fire(character, KNOCKED_DOWN)


@kernel
def knock_down_now(characters: Characters, row: int) -> None:
    knock_down(characters[row])
