"""Lanes give what plain numbers do."""

import math
from typing import Annotated

import numpy as np
from numpy.testing import assert_allclose

from poseblend.scene.kernel import Array, Floats, Ints, kernel
from poseblend.scene.maths.approximate import angle_of
from poseblend.scene.maths.composing import compose
from poseblend.scene.maths.easing import soft_max, wrapped
from poseblend.scene.maths.poses import chain, frame
from poseblend.scene.maths.quaternions import normalized, quat_at
from poseblend.scene.maths.vectors import scaled, vec, vec_at
from poseblend.scene.row_lanes import ABREAST, side_by_side
from poseblend.scene.storage.table import record

SAMPLE = record(point=2, angle=float, others=2, is_left=bool)


@kernel
def _measure(samples: Annotated[Array, SAMPLE], rows: Ints) -> None:
    own = side_by_side(samples, rows)
    x, y = own.point[0], own.point[1]
    own.angle, own.is_left = angle_of(y, x), (x < 0.0) & own.alive
    own.others[0], own.others[1] = wrapped(3.0 * x), soft_max(x, y, math.sqrt(abs(x)))


@kernel
def _compose(outer: Floats, local: Floats, out: Floats) -> None:
    compose(outer, local, vec_at(local, 7), out)


def test_rows_side_by_side_get_what_each_would_alone():
    rng, samples = np.random.default_rng(0), np.zeros(100 * ABREAST, SAMPLE)
    samples["point"], samples["alive"] = rng.normal(size=(len(samples), 2)), rng.random(len(samples)) < 0.5
    samples["point"][:5] = (0, 0), (1, 0), (-1, 0), (0, 1), (0, -1)
    for rows in rng.permutation(len(samples)).reshape(-1, ABREAST):
        _measure(samples, rows)
    x, y = samples["point"].T
    assert_allclose(samples["angle"], np.arctan2(y, x), rtol=0, atol=1e-9)
    assert (samples["is_left"] == (x < 0) & samples["alive"]).all()
    expected = [(wrapped(3 * a), soft_max(a, b, abs(a) ** 0.5)) for a, b in samples["point"].tolist()]
    assert_allclose(samples["others"], expected, atol=1e-12)


def test_poses_compose_bit_for_bit_as_frames_do():
    for outer, local, out in np.random.default_rng(1).normal(size=(50, 3, 10)):
        outer[3:7], outer[7:] = normalized(quat_at(outer, 3)), abs(outer[7])
        _compose(outer, local, out)
        position, rotation = chain(frame(outer), (scaled(vec(local), outer[7]), normalized(quat_at(local, 3))))
        assert out.tolist() == [*position, *rotation, *(local[7:] * outer[7])]
