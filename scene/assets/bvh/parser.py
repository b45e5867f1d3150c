"""The text of a BVH file, as joints and a table of numbers."""

import math
import re
from dataclasses import dataclass, field

import numpy as np

from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.kernel import Array
from poseblend.scene.limits import Limits
from poseblend.scene.values import LARGEST

_CHANNELS = {axis + kind for axis in "xyz" for kind in ("position", "rotation", "scale")}
_MOTION = re.compile(r"(?:^|(?<=[\s}]))MOTION\s+Frames\s*:?\s*(\S+)\s+Frame\s*Time\s*:?\s*(\S+)", re.IGNORECASE)
_TOKEN = re.compile(r"[{}]|[^\s{}]+")
_LINE_END = re.compile(r"\r\r\n|\r\n|\r")
_COMMENT = re.compile(r"^[ \t]*(?:#|//).*", re.MULTILINE)


@dataclass
class Joint:
    name: str
    parent: int
    offset: tuple[float, ...] = (0.0, 0.0, 0.0)
    channels: list[str] = field(default_factory=list)  # In lower case, such as "zrotation".
    first_column: int = 0
    end_site: tuple[float, ...] | None = None


@dataclass(frozen=True)
class Bvh:
    joints: list[Joint]
    frame_time: float
    frames: Array
    stated_frames: int = 0  # What its header says, which may be too few.


def parse_bvh(text: str, limits: Limits) -> Bvh:
    text = _COMMENT.sub("", _LINE_END.sub("\n", text)).rstrip("\0\x1a \n\t")
    motion = _MOTION.search(text)
    hierarchy = _Hierarchy(text[: motion.start()] if motion else text, limits)
    joints = hierarchy.read()
    if motion is None:
        raise _fault(text.count("\n") + 1, "the file ends without 'MOTION', 'Frames:' and 'Frame Time:'")
    line = text.count("\n", 0, motion.end()) + 1
    count, frame_time = _number(motion[1], line - 1), _number(motion[2], line)
    if count < 0 or count != int(count):
        raise _fault(line - 1, f"'Frames:' must be a whole number, not {quoted(motion[1])}")
    limits.check("max_asset_keys", count * len(joints))
    if count > 1 and not hierarchy.columns:
        raise _fault(line - 1, f"it says 'Frames: {motion[1]}' and has no channels")
    frames = _read_frames(text[motion.end() :], line, int(count), hierarchy.columns)
    limits.check("max_asset_keys", len(frames) * len(joints))
    if frame_time < 1e-6 and len(frames) > 1:
        raise _fault(line, f"'Frame Time:' must be above 0, not {quoted(motion[2])}")
    return Bvh(joints, frame_time, frames, int(count))


def _fault(line: int, cause: str) -> Invalid:
    return Invalid("invalid_asset", f"The BVH file is not valid at line {line}: {cause}.", line=line)


def _number(word: str, line: int) -> float:
    try:
        value = float(word.replace(",", "."))  # Some exporters follow the locale's decimal comma.
    except ValueError:
        value = math.nan
    if not abs(value) <= LARGEST:
        raise _fault(line, f"expected a finite number, and found {quoted(word)}")
    return value


def _read_frames(text: str, first_line: int, count: int, columns: int) -> Array:
    lines = [(number, line) for number, line in enumerate(text.split("\n"), first_line) if line.strip()]
    rows = []
    for number, line in lines:
        try:
            row = np.array(line.split(), dtype=float)
        except ValueError:
            row = np.array([math.nan])
        rows.append(row if (np.abs(row) <= LARGEST).all() else np.array([_number(w, number) for w in line.split()]))
    ends = np.cumsum([0, *map(len, rows)])
    if columns and ends[-1] % columns == 0 and (ends[1:] % columns == 0).sum() == ends[-1] // columns > count:
        count = ends[-1] // columns  # Some exporters count too few. Each frame ends with a line, so none is in doubt.
    if ends[-1] != count * columns:  # A frame may be wrapped over lines, so the total decides.
        for (number, _), row in zip(lines, rows, strict=True):
            if len(row) != columns:
                raise _fault(number, f"a frame has {len(row)} values for {columns} channels. It may be truncated")
        raise _fault(
            first_line - 1,
            f"it says 'Frames: {count}' and holds {len(rows)}. It is truncated, or that number needs correcting",
        )
    return np.concatenate([np.zeros(0), *rows]).reshape(count, columns)


class _Hierarchy:
    def __init__(self, text: str, limits: Limits) -> None:
        self.columns = 0
        self._limits = limits
        self._joints: list[Joint] = []
        self._line = 1
        self._tokens = (
            (number, token) for number, line in enumerate(text.split("\n"), 1) for token in _TOKEN.findall(line)
        )

    def read(self) -> list[Joint]:
        while self._next("'HIERARCHY'").upper() != "HIERARCHY":
            pass
        current = -1
        for self._line, word in self._tokens:  # noqa: B020 - the line is kept for error messages
            keyword = word.upper()
            if keyword in ("ROOT", "JOINT"):
                self._joints.append(Joint(self._name(), current))
                self._limits.check("max_asset_nodes", len(self._joints))
                current = len(self._joints) - 1
            elif current < 0 and keyword == "MOTION":
                break
            elif current < 0:
                raise _fault(self._line, f"expected 'ROOT' or 'MOTION', and found {quoted(word)}")
            elif keyword == "}":
                current = self._joints[current].parent
            else:
                self._read_property(self._joints[current], word)
        if current >= 0 or not self._joints:
            raise _fault(self._line, "the hierarchy ends early. It is truncated, or a '}' is missing")
        return self._joints

    def _read_property(self, joint: Joint, word: str) -> None:
        keyword = word.upper()
        if keyword == "OFFSET":
            joint.offset = self._triple()
        elif keyword == "CHANNELS":
            count = _number(self._next("a count"), self._line)
            if count not in range(10) or joint.channels:
                raise _fault(self._line, "a joint has one CHANNELS line, with 0 to 9 channels")
            joint.channels, joint.first_column = [self._channel() for _ in range(int(count))], self.columns
            self.columns += int(count)
        elif keyword in ("END", "ENDSITE", "END_SITE"):
            self._name()
            self._expect("OFFSET")
            joint.end_site = self._triple()
            self._expect("}")
        else:
            raise _fault(self._line, f"expected OFFSET, CHANNELS, JOINT, End Site or '}}', and found {quoted(word)}")

    def _next(self, wanted: str) -> str:
        try:
            self._line, word = next(self._tokens)
        except StopIteration:
            raise _fault(self._line, f"the hierarchy ends where {wanted} should be. It may be truncated") from None
        return str(word)

    def _expect(self, keyword: str) -> None:
        if (word := self._next(repr(keyword))).upper() != keyword:
            raise _fault(self._line, f"expected {keyword!r}, and found {quoted(word)}")

    def _name(self) -> str:
        words: list[str] = []
        line = self._line
        while (word := self._next("'{'")) != "{":
            if words and self._line != line:
                raise _fault(self._line, f"expected '{{', and found {quoted(word)}")
            words.append(word)
            line = self._line
        return " ".join(words)

    def _triple(self) -> tuple[float, ...]:
        return tuple(_number(self._next("a number"), self._line) for _ in range(3))

    def _channel(self) -> str:
        word = self._next("a channel")
        if word.lower() not in _CHANNELS:
            raise _fault(self._line, f"expected a channel such as Xposition or Zrotation, and found {quoted(word)}")
        return word.lower()
