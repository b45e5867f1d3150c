"""Takes as animations of linear keys, each starting at 0. ufbx merges their layers and samples their curves."""

import math

import numpy as np
import ufbx

from poseblend.scene.assets.fbx.converter.blend_shapes import BlendShapes
from poseblend.scene.assets.fbx.converter.nodes import PARTS, Nodes
from poseblend.scene.assets.fbx.converter.source import Array, Element, Source, finite
from poseblend.scene.assets.gltf.file import GltfFile, Json

_LEAST_RATE = 60  # Samples a second, of a curve whose keys are far apart.
_MOST_SAMPLES = 1024  # Between two keys.
_SAME_SECONDS, _SAME_VALUE = 1e-5, 1e-9
_POSE_PROPERTIES = {"Lcl Translation", "Lcl Rotation", "Lcl Scaling", "PreRotation", "PostRotation"}
_WEIGHT_PROPERTY = "DeformPercent"


def add_takes(source: Source, file: GltfFile, nodes: Nodes, morphing: dict[int, BlendShapes]) -> None:
    """A take is left out if it has no key for a node or a blend shape."""
    movable = {node.element_id for index, node in enumerate(nodes.elements) if index not in nodes.pinned}
    channels = {channel.element_id for shapes in morphing.values() for channel in shapes.channels}
    for take in source.scene.anim_stacks:
        curves = [
            curve
            for layer in take.layers
            for keyed in layer.anim_props
            if (keyed.prop_name in _POSE_PROPERTIES and keyed.element.element_id in movable)
            or (keyed.prop_name == _WEIGHT_PROPERTY and keyed.element.element_id in channels)
            for curve in keyed.anim_value.curves
            if curve and len(curve.keyframes)
        ]
        if curves:
            with _baked(source, take) as baked:
                animation = _Animation(source, file, *_span(take, curves))
                animation.add_poses(baked, nodes)
                animation.add_weights(baked, morphing)
                animation.finish(take.name)


def _baked(source: Source, take: Element) -> Element:
    frames = source.scene.settings.frames_per_second
    rate = frames * math.ceil(_LEAST_RATE / frames) if 1 <= frames <= 240 else _LEAST_RATE  # Every frame is a sample.
    try:
        return ufbx.bake_anim(source.scene, take.anim, resample_rate=float(rate), max_keyframe_segments=_MOST_SAMPLES)
    except ufbx.OutOfMemoryError:
        raise MemoryError from None


def _span(take: Element, curves: list[Element]) -> tuple[float, float]:
    """From its first key to its last, within the range that it states. Takes can be parts of the same curves."""
    first, last = min(curve.min_time for curve in curves), max(curve.max_time for curve in curves)
    start, end = max(first, take.time_begin), min(last, take.time_end)
    finite(np.array([first, last]), take.name)
    return (start, end) if start < end else (first, last)


class _Animation:
    def __init__(self, source: Source, file: GltfFile, start: float, end: float) -> None:
        self._source, self._file, self._start, self._end = source, file, start, end
        self._fields: Json = {"channels": [], "samplers": []}
        self._inputs: dict[bytes, int] = {}
        self._resting: tuple[int, str, Array, Array] | None = None
        self._ends = self._times(np.zeros(0))

    def add_poses(self, baked: Element, nodes: Nodes) -> None:
        for node in baked.nodes:
            if (index := nodes.index_of.get(node.typed_id)) is None or index in nodes.pinned:
                continue
            for part, columns in PARTS.items():
                keys = getattr(node, f"{part}_keys")
                if getattr(node, f"constant_{part}"):
                    times, values = self._ends, np.array([keys[0].value] * len(self._ends))
                else:
                    stated = self._keys(keys)
                    values = _sampled(stated, times := self._times(stated[:, 0]))
                values = nodes.converted(index, part, values)
                if np.abs(values - nodes.rest[index, columns]).max() < _SAME_VALUE:
                    self._resting = index, part, times, values
                else:
                    self._add(index, part, times, values)

    def add_weights(self, baked: Element, morphing: dict[int, BlendShapes]) -> None:
        keyed = {
            element.element_id: self._keys(each.keys)[:, :2] / (1, 100)
            for element in baked.elements
            for each in element.props
            if each.name == _WEIGHT_PROPERTY
        }
        for index, shapes in morphing.items():
            if any(channel.element_id in keyed for channel in shapes.channels):
                own = [keyed.get(each.element_id, np.array([[self._start, each.weight]])) for each in shapes.channels]
                times = self._times(shapes.turning_times(own))
                self._source.spend("max_unpacked_bytes", 8 * len(times) * len(shapes.names))
                weights = shapes.target_weights(np.hstack([_sampled(keys, times) for keys in own]))
                self._add(index, "weights", times, weights.ravel())

    def finish(self, name: str) -> None:
        """A take that only holds the rest pose needs one channel all the same."""
        if not self._fields["channels"] and self._resting:
            self._add(*self._resting)
        if self._fields["channels"]:
            self._file.add("animations", {"name": name, **self._fields})

    def _keys(self, keys: Element) -> Array:
        """Rows of a time and a value."""
        self._source.spend("max_asset_keys", len(keys))
        return np.array([(key.time, *key.value) for key in keys])

    def _times(self, stated: Array) -> Array:
        """The take's ends and those between them, less any that single precision cannot tell apart."""
        inner = stated[(stated > self._start + _SAME_SECONDS) & (stated < self._end - _SAME_SECONDS)]
        times = np.concatenate([[self._start], inner, [self._end]])
        return np.asarray(times[np.unique((times - self._start).astype("<f4"), return_index=True)[1]])

    def _add(self, node: int, path: str, times: Array, values: Array) -> None:
        if (key := times.tobytes()) not in self._inputs:
            self._inputs[key] = self._file.add_accessor(times - self._start, bounded=True)
        samplers = self._fields["samplers"]
        self._fields["channels"].append({"sampler": len(samplers), "target": {"node": node, "path": path}})
        samplers.append({"input": self._inputs[key], "output": self._file.add_accessor(values)})


def _sampled(keys: Array, times: Array) -> Array:
    """ufbx keeps neighbouring quaternions on the same side, so they can be mixed as plain numbers."""
    return np.column_stack([np.interp(times, keys[:, 0], column) for column in keys[:, 1:].T])
