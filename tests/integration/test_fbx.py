"""FBX files on a server."""

import numpy as np

from benchmarks.damaged_fbx import damaged
from poseblend import load_asset
from tests.support.archives import zipped
from tests.support.fbx import picture, walker
from tests.support.judges import Glb
from tests.support.rigs import rig_path
from tests.support.server import Server, problem


def test_an_upload_has_its_mesh_and_its_world_reopens_as_it_was(tmp_path):
    archive = zipped({"hero.fbx": walker(texture="skin.tga"), "textures/skin.tga": picture("TGA", (255, 0, 0))})
    with Server(tmp_path) as server:
        asset = server.ok("POST", "/v1/assets", content=archive)
        assert (asset["id"], asset["format"], asset["has_mesh"]) == (load_asset(archive).id, "fbx", True)
        world = server.world(ground=True)
        world.apply({"op": "create_actor", "id": "hero", "asset": asset["id"], "clip": "mixamo.com", "ragdoll": {}})
        world.step(20, commands=[{"op": "fall", "actor": "hero"}])
        before = world("GET", "/actors/hero")
        server.stop()
        server.start()
        assert world("GET", "/actors/hero") == before and server.ok("GET", f"/v1/assets/{asset['id']}") == asset
        model = server.client.get(f"/v1/assets/{asset['id']}/model").content
    assert Glb(model).json["images"][0]["mimeType"] == "image/png"
    assert load_asset(model).format == "gltf"


def test_damaged_files_are_read_or_refused_and_no_worker_is_lost(server):
    rng, workers, statuses = np.random.default_rng(0), server.worker_ids(), set()
    for data in (walker(), rig_path("maya_kenney.fbx").read_bytes()):
        for _ in range(8):
            response = server.client.post("/v1/assets", content=damaged(data, rng))
            assert response.is_success or "FBX" in problem(response, 422)["detail"]
            statuses.add(response.status_code)
    assert statuses == {201, 422} and server.worker_ids() == workers
