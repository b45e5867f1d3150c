"""What a bone's name says of it, in any of the usual conventions."""

import collections
import functools
import re
import unicodedata
from dataclasses import dataclass

from poseblend.scene.anatomy.roles import SIDES
from poseblend.scene.anatomy.vocabulary import COMPOUNDS, MARKS, PARTS
from poseblend.scene.assets.asset import Asset
from poseblend.scene.assets.derived import per_asset

FINGERS = ("thumb", "index", "middle", "ring", "little", "finger")

_MEANINGS = PARTS | MARKS
_LONGEST_NAME, _LONGEST_RUN = 128, 32  # Letters: of a name that are read, and of a run that is split into words.
_EVERYWHERE, _FEWEST_NAMES = 0.8, 6  # A word in this share of so many names is the character's, and no bone's.
# Chinese and Japanese have no spaces, so their words are searched for, longest first.
_IDEOGRAPHS = "|".join(sorted((word for word in _MEANINGS if not word.isascii()), key=len, reverse=True))
_TOKEN = re.compile(rf"{_IDEOGRAPHS}|(?i:left|right)|[A-Z]+(?![a-z])|[A-Z]?[a-z]+?(?=left|right|[^a-z]|$)|\d+|[^\W_]")
_ACCENTS = re.compile("[\u0300-\u036f]")
# Where a name has several parts, as `LeftHandThumb1` and `Leg_Foot` do, the first of these is the one that it means.
_PRECEDENCE = (
    "tail", "wing", "toe", *FINGERS, "palm", "hand", "foot", "lower_arm", "lower_leg", "elbow", "knee", "upper_arm",
    "upper_leg", "clavicle", "shoulder", "hip", "arm", "leg", "head", "neck", "chest", "hips", "spine", "torso",
)  # fmt: skip


@dataclass(frozen=True)
class BoneName:
    part: str | None = None  # A meaning in `vocabulary.PARTS`.
    side: str | None = None
    number: int | None = None  # The first one after the part, as in `Spine2` or `thumb_01_l`.
    is_end: bool = False  # It only marks where another bone ends.
    is_helper: bool = False  # It deforms, between or beside the joints: a twist or a corrective bone.
    is_control: bool = False  # It drives other bones, or holds a prop.
    is_animal: bool = False  # A wing, or a front or hind leg.
    strange_words: int = 0

    @property
    def is_plain(self) -> bool:
        return not (self.is_end or self.is_helper or self.is_control)


@per_asset
def names_of(asset: Asset) -> list[BoneName]:
    """For each node."""
    words = [_words(name or "") for name in asset.names]
    named = [set(words[node]) for node in asset.skeleton.joints or range(len(words)) if words[node]]
    counts = collections.Counter(word for each in named for word in each if not word.isdigit())
    shared = {word for word, count in counts.items() if count >= max(_EVERYWHERE * len(named), _FEWEST_NAMES)}
    return [_read(_without_first(each, shared)) for each in words]


def _without_first(words: tuple[str, ...], shared: set[str]) -> tuple[str, ...]:
    return tuple(word for place, word in enumerate(words) if word not in shared or word in words[:place])


def _words(name: str) -> tuple[str, ...]:
    """In lower case, with no namespace, accents or full-width forms."""
    name = max(re.split("[:|]", name[-_LONGEST_NAME:])[::-1], key=lambda piece: any(map(str.isalpha, piece)))
    if not name.isascii():
        name = unicodedata.normalize("NFC", _ACCENTS.sub("", unicodedata.normalize("NFKD", name)))
    return tuple(word for token in _TOKEN.findall(name) for word in _split(token.lower()) or (token.lower(),))


@functools.lru_cache(maxsize=4096)
def _split(run: str, is_start: bool = True) -> tuple[str, ...] | None:
    """Letters that are known words run together, such as `lfemur`. Only a side is one letter, and only at an end."""
    if run in _MEANINGS and (is_start or len(run) > 1 or run in "lr"):
        return (run,)
    for size in range(len(run) - 1 if len(run) <= _LONGEST_RUN else 0, 0, -1):
        word = run[:size]
        if word in _MEANINGS and (size > 1 or (is_start and word in "lr")) and (rest := _split(run[size:], False)):
            return word, *rest
    return None


@functools.lru_cache(maxsize=4096)
def _read(words: tuple[str, ...]) -> BoneName:
    meanings = [_MEANINGS.get(word) for word in words]
    found = set(meanings)
    found |= {meaning for pair, meaning in COMPOUNDS.items() if found.issuperset(pair)}
    if "middle" in found and not found.isdisjoint(("spine", "chest", "torso", "neck", "back")):
        found.remove("middle")
    # A side in full outweighs a lone letter, which may be part of a prefix.
    sides = [(len(word) > 1, meaning) for word, meaning in zip(words, meanings, strict=True) if meaning in SIDES]
    side = max(sides[::-1], key=lambda each: each[0])[1] if sides else None
    part = next((each for each in _PRECEDENCE if each in found), "spine" if "back" in found else None)
    if part == "hip" and side is None:
        part = "hips"
    elif part == "hips" and side is not None:
        part = "hip"
    elif part == "head" and "fore" in found:
        part = None
    start = next((place for place, word in enumerate(words) if word in PARTS), 0)
    is_leg = not found.isdisjoint(("leg", "foot", "upper_leg", "lower_leg", "knee"))
    return BoneName(
        part=part,
        side=side,
        number=next((int(word) for word in words[start:] if word.isdecimal()), None),
        is_end="end" in found,
        is_helper="helper" in found,
        is_control="control" in found,
        is_animal=part == "wing" or (is_leg and not found.isdisjoint(("fore", "front", "hind", "back"))),
        strange_words=sum(
            meaning is None and not word.isdigit() for word, meaning in zip(words, meanings, strict=True)
        ),
    )
