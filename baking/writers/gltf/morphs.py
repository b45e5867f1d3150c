"""Morph weights, which the simulation knows nothing of, taken from the clips as they were played."""

import numpy as np

from poseblend.baking.footage import Performance
from poseblend.baking.writers.gltf.models import document_of
from poseblend.scene.assets.gltf import schema
from poseblend.scene.assets.gltf.document import Document
from poseblend.scene.kernel import Array


def morph_weights(actor: Performance) -> dict[int, Array]:
    """(frames, targets) for each node whose weights a clip of the take has keys for."""
    if not actor.asset.model.has_document:
        return {}
    document, weights = document_of(actor.asset), dict[int, Array]()
    for clip in np.unique(actor.clips[actor.clips >= 0]).tolist():
        animation, playing = document.gltf.animations[clip], actor.clips == clip
        for channel in animation.channels:
            (node, path), sampler = channel.target.node_and_path(), animation.samplers[channel.sampler]
            if path == "weights" and node is not None and len(rest := _at_rest(document, node)):
                own = weights.setdefault(node, np.tile(rest, (len(playing), 1)))
                if (values := _sampled(document, sampler, actor.clip_times[playing], len(rest))) is not None:
                    own[playing] = values
    # A clip fades in from the weights that were last shown.
    for frame in (np.flatnonzero(actor.fades[1:] < 1) + 1).tolist():
        before, now = (fade * fade * (3 - 2 * fade) for fade in actor.fades[frame - 1 : frame + 1])
        before = before if before <= now and actor.clips[frame - 1] == actor.clips[frame] else 0.0
        for own in weights.values():
            own[frame] = own[frame - 1] + (own[frame] - own[frame - 1]) * (now - before) / max(1 - before, 1e-9)
    return weights


def _at_rest(document: Document, index: int) -> Array:
    nodes, meshes = document.raw["nodes"], document.raw.get("meshes", ())
    if index >= len(nodes) or nodes[index].get("mesh") not in range(len(meshes)):
        return np.zeros(0)
    mesh = meshes[int(nodes[index]["mesh"])]
    count = max((len(primitive.get("targets") or ()) for primitive in mesh.get("primitives", ())), default=0)
    given = nodes[index].get("weights") or mesh.get("weights") or ()
    return np.array(given, float) if len(given) == count else np.zeros(count)


def _sampled(document: Document, sampler: schema.Sampler, at: Array, width: int) -> Array | None:
    """None if the keys do not fit the mesh."""
    times, values = document.array(sampler.input, "SCALAR")[:, 0], document.array(sampler.output, "SCALAR")
    cubic = sampler.interpolation == "CUBICSPLINE"
    if len(values) != len(times) * width * (3 if cubic else 1):
        return None
    keys = values.reshape(len(times), -1, width)
    key = np.maximum(np.searchsorted(times, at, "right") - 1, 0)
    following = np.minimum(key + 1, len(times) - 1)
    span = (times[following] - times[key])[:, None]
    t = np.clip((at - times[key])[:, None] / np.maximum(span, 1e-12), 0, 1) * (sampler.interpolation != "STEP")
    start, end = keys[key, int(cubic)], keys[following, int(cubic)]
    if not cubic:
        return np.asarray(start + t * (end - start))
    slopes = span * t * (1 - t) * ((1 - t) * keys[key, 2] - t * keys[following, 0])
    return np.asarray(start + t * t * (3 - 2 * t) * (end - start) + slopes)
