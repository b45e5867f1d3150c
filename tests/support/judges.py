"""What others make of a written file: the Khronos validator, three.js, and a plain reading of a .glb."""

import json
import shutil
import struct
import subprocess
from types import SimpleNamespace

import numpy as np

from tests.support.rigs import ROOT, require


def judge(*jobs):
    """A path gives the codes of its validation errors. A path and times, and maybe a clip, gives it as played."""
    asked = [
        dict(zip(("file", "times", "clip"), (str(job[0]), list(map(float, job[1])), *job[2:]), strict=False))
        if isinstance(job, tuple)
        else {"file": str(job)}
        for job in jobs
    ]
    return [_played(**each) if isinstance(each, dict) else each for each in in_node("judge.mjs", asked)]


def in_node(script, asked):
    require(shutil.which("node") and (ROOT / "node_modules/gltf-validator").exists(), "Node, and `npm ci`")
    command = ["node", ROOT / "tests/support" / script]
    run = subprocess.run(command, input=json.dumps(asked), capture_output=True, text=True, check=False)
    assert run.returncode == 0, run.stderr[-3000:]
    return json.loads(run.stdout)


def _played(names, matrices, morphs):
    matrices = np.array(matrices, float).reshape(len(matrices), -1, 4, 4).transpose(0, 1, 3, 2)
    return SimpleNamespace(names=names, matrices=matrices, positions=matrices[..., :3, 3], morphs=np.array(morphs))


class Glb:
    def __init__(self, data):
        size = struct.unpack_from("<I", data, 12)[0]
        self.json, self.binary = json.loads(data[20 : 20 + size]), data[28 + size :]

    def view(self, index):
        view = self.json["bufferViews"][index]
        return self.binary[view.get("byteOffset", 0) :][: view["byteLength"]]

    def floats(self, index):
        accessor = self.json["accessors"][index]
        return np.frombuffer(self.view(accessor["bufferView"]), "<f4").reshape(accessor["count"], -1)

    def channels(self):
        """Times and values by node and path, for the last animation."""
        animation = self.json["animations"][-1]
        return {
            (channel["target"]["node"], channel["target"]["path"]): (
                self.floats(animation["samplers"][channel["sampler"]]["input"])[:, 0],
                self.floats(animation["samplers"][channel["sampler"]]["output"]),
            )
            for channel in animation["channels"]
        }

    def node(self, name):
        return [node.get("name") for node in self.json["nodes"]].index(name)
