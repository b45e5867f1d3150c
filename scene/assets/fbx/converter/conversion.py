"""The conversion, as its stages."""

from collections.abc import Callable

from poseblend.scene.assets.fbx.converter.images import Images
from poseblend.scene.assets.fbx.converter.materials import Materials
from poseblend.scene.assets.fbx.converter.meshes import add_meshes
from poseblend.scene.assets.fbx.converter.nodes import Nodes
from poseblend.scene.assets.fbx.converter.skins import add_other_bones
from poseblend.scene.assets.fbx.converter.source import Source
from poseblend.scene.assets.fbx.converter.takes import add_takes
from poseblend.scene.assets.fbx.messages import NOTES, Job
from poseblend.scene.assets.gltf.file import GltfFile


def convert(data: bytes, job: Job, find_texture: Callable[[str], bytes]) -> bytes:
    source, file = Source(data, job), GltfFile()
    nodes, images = Nodes(source, file), Images(source, file, find_texture)
    morphing = add_meshes(source, file, nodes, Materials(file, images))
    images.report_missing()
    add_other_bones(file, nodes)
    add_takes(source, file, nodes, morphing)
    nodes.set_scene()
    file.raw[NOTES] = list(source.warnings)
    glb = file.to_glb()
    source.spend("max_upload_bytes", len(glb))  # It is what a snapshot holds, and must open under the same limits.
    return glb
