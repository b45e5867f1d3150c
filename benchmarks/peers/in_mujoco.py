"""Mannequins in MuJoCo: springs at ball joints, hips welded to the clip, and contacts with the floor alone."""

import mujoco
import numpy as np

from benchmarks.peers.walk import Walk, grid

_WXYZ = [6, 3, 4, 5]


def _numbers(*values: float) -> str:
    return " ".join(f"{value:.6f}" for value in values)


class MujocoWalkers:
    def __init__(self, walk: Walk, count: int, substeps: int) -> None:
        self._walk, self._places, self._substeps, self._frame = walk, grid(count), substeps, 0
        self._bodies = {int(body.bone): body for body in walk.ragdoll.bodies or ()}
        figures = "".join(f'<body name="pin{n}" mocap="true"/>{self._limb(0, n)}' for n in range(count))
        welds = "".join(
            f'<weld body1="pin{n}" body2="b{n}-0" relpose="0 0 0 1 0 0 0" solref="{2 / 60 / substeps} 1"/>'
            for n in range(count)
        )
        self._model = mujoco.MjModel.from_xml_string(f"""
            <mujoco>
              <size memory="{max(count, 64)}M"/>
              <option timestep="{1 / 60 / substeps}" gravity="0 -9.81 0" integrator="implicitfast" jacobian="sparse"/>
              <worldbody><geom type="plane" size="0 0 1" zaxis="0 1 0" contype="0" conaffinity="1"/>
              {figures}</worldbody>
              <equality>{welds}</equality>
            </mujoco>""")
        self._data = mujoco.MjData(self._model)
        self._ids = np.array([[self._model.body(f"b{n}-{bone}").id for bone in self._bodies] for n in range(count)])
        self._joints = [list(self._bodies)[index] for index in np.argsort(self._ids[0])[1:]]
        self._aim(self._data.qpos)
        self._data.qpos.reshape(count, -1)[:, :7] = np.hstack([self._data.mocap_pos, self._data.mocap_quat])

    def step(self) -> np.ndarray:
        self._frame += 1
        self._aim(self._model.qpos_spring)
        mujoco.mj_step(self._model, self._data, self._substeps)
        return np.asarray(self._data.xpos)

    def error(self) -> float:
        mujoco.mj_kinematics(self._model, self._data)
        wanted = self._walk.world[self._frame, list(self._bodies), :3] + self._places[:, None]
        return float(np.linalg.norm(self._data.xpos[self._ids] - wanted, axis=2).mean())

    def _aim(self, positions: np.ndarray) -> None:
        hips, local = self._walk.world[self._frame, 0], self._walk.local[self._frame]
        self._data.mocap_pos[:], self._data.mocap_quat[:] = hips[:3] + self._places, hips[_WXYZ]
        positions.reshape(len(self._places), -1)[:, 7:] = local[self._joints][:, _WXYZ].ravel()

    def _limb(self, bone: int, figure: int) -> str:
        body = self._bodies[bone]
        mass = (self._walk.ragdoll.mass or 0) * body.mass_share / sum(each.mass_share for each in self._bodies.values())
        spring = '<joint type="ball" stiffness="1000" damping="20" armature="0.1"/>'
        below = "".join(self._limb(each, figure) for each in self._bodies if self._walk.parents[each] == bone)
        ends = _numbers(*body.start, *np.add(body.end, 1e-4))
        return (
            f'<body name="b{figure}-{bone}" pos="{_numbers(*self._walk.local[0, bone, :3])}">'
            f"{spring if bone else '<freejoint/>'}"
            f'<geom type="capsule" fromto="{ends}" size="{body.radius}" mass="{mass}" contype="1" conaffinity="0"/>'
            f"{below}</body>"
        )
