"""pybullet's own humanoid following its walk, as a plain script has it: joint motors, and a fixed pin at the root."""

import json
from pathlib import Path
from typing import Any

import numpy as np
import pybullet_data
from scipy.spatial.transform import Rotation, Slerp

from benchmarks.peers.walk import grid
from poseblend.physics.bullet.library import bullet, silenced

_DATA = Path(pybullet_data.getDataPath())
_JOINTS = [1, 2, 3, 4, 5, 6, 7, 9, 10, 11, 12, 13]  # In the order of a frame of the clip.
_HINGES = {4, 7, 10, 13}
_LINKS = list(range(15))
_FORCES = [[1000.0] * (1 if joint in _HINGES else 3) for joint in _JOINTS]


def _frames(count: int) -> list[tuple[Any, ...]]:
    """The root's position and rotation, and each joint's target, at 60 Hz."""
    keys = np.array(json.loads((_DATA / "data/motions/humanoid3d_walk.txt").read_text())["Frames"])
    times = np.concatenate([[0.0], np.cumsum(keys[:-1, 0])])
    laps, now = np.divmod(np.arange(count) / 60, times[-1])

    def channel(column: int, width: int) -> np.ndarray:
        if width == 4:
            return Slerp(times, Rotation.from_quat(keys[:, column : column + 4], scalar_first=True))(now).as_quat()
        return np.column_stack([np.interp(now, times, keys[:, column + each]) for each in range(width)])

    widths = [1 if joint in _HINGES else 4 for joint in _JOINTS]
    joints = [channel(8 + sum(widths[:index]), width).tolist() for index, width in enumerate(widths)]
    roots = channel(1, 3) + laps[:, None] * (keys[-1, 1:4] - keys[0, 1:4]) * (1, 0, 1)
    return list(zip(roots, channel(4, 4).tolist(), map(list, zip(*joints, strict=True)), strict=True))


class PybulletWalkers:
    """At pybullet's defaults or, if `tuned`, at 60 Hz with 20 iterations and `erp=1`."""

    def __init__(self, count: int, frames: int, tuned: bool) -> None:
        self._client, self._substeps = bullet.connect(bullet.DIRECT), 1 if tuned else 4
        self._frames, self._places, self._frame = _frames(frames), grid(count), 0
        self._in = {"physicsClientId": self._client}
        bullet.setGravity(0, -9.81, 0, **self._in)
        if tuned:
            bullet.setPhysicsEngineParameter(fixedTimeStep=1 / 60, numSolverIterations=20, erp=1, **self._in)
        floor = bullet.createCollisionShape(bullet.GEOM_PLANE, planeNormal=[0, 1, 0], **self._in)
        bullet.createMultiBody(0, floor, **self._in)
        self._figures = [self._load(place, self._client) for place in self._places]
        self._pins = [
            bullet.createConstraint(figure, -1, -1, -1, bullet.JOINT_FIXED, [0] * 3, [0] * 3, [0] * 3, **self._in)
            for figure in self._figures
        ]
        self._spare = bullet.connect(bullet.DIRECT)  # Holds a figure that is put in the clip's pose, to measure by.
        self._ideal = self._load(np.zeros(3), self._spare)

    def step(self) -> list[Any]:
        self._frame += 1
        root, rotation, targets = self._frames[self._frame]
        for figure, pin, position in zip(self._figures, self._pins, (root + self._places).tolist(), strict=True):
            bullet.changeConstraint(pin, position, rotation, maxForce=1e5, **self._in)
            bullet.setJointMotorControlMultiDofArray(
                figure, _JOINTS, bullet.POSITION_CONTROL, targets, forces=_FORCES, positionGains=[1] * 12, **self._in
            )
        for _ in range(self._substeps):
            bullet.stepSimulation(self._client)
        return [self._links(figure, self._client) for figure in self._figures]

    def error(self) -> float:
        self._pose(self._ideal, np.zeros(3), self._spare)
        wanted = np.array([link[4] for link in self._links(self._ideal, self._spare)]) + self._places[:, None]
        found = [[link[4] for link in self._links(figure, self._client)] for figure in self._figures]
        return float(np.linalg.norm(found - wanted, axis=2).mean())

    def _links(self, figure: int, client: int) -> Any:
        return bullet.getLinkStates(figure, _LINKS, computeForwardKinematics=True, physicsClientId=client)

    def _load(self, place: np.ndarray, client: int) -> int:
        with silenced():
            figure: int = bullet.loadURDF(
                str(_DATA / "humanoid/humanoid.urdf"),
                globalScaling=0.25,
                flags=bullet.URDF_MAINTAIN_LINK_ORDER,
                physicsClientId=client,
            )
        self._pose(figure, place, client)
        return figure

    def _pose(self, figure: int, place: np.ndarray, client: int) -> None:
        root, rotation, targets = self._frames[self._frame]
        bullet.resetBasePositionAndOrientation(figure, (root + place).tolist(), rotation, client)
        bullet.resetJointStatesMultiDof(figure, _JOINTS, targets, physicsClientId=client)
