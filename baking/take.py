"""A finished recording, and the files that it can become."""

import io
from pathlib import Path
from typing import IO, Any

from poseblend.baking.footage import Footage
from poseblend.baking.options import FileOptions, Format, TakeOptions, format_of
from poseblend.baking.timeline import Timeline
from poseblend.baking.writers.bvh.writer import frame_time_of, write_bvh
from poseblend.baking.writers.gltf.vrma import vrma_file
from poseblend.baking.writers.gltf.writer import actor_file, scene_file
from poseblend.baking.writers.npz import arrays_of, write_npz
from poseblend.physics.event_types import AnyEvent, typed_event
from poseblend.scene.arguments import FilePath, Unset, VectorLike, checks_keywords, given_fields
from poseblend.scene.errors import Invalid, quoted
from poseblend.scene.files import whole_file
from poseblend.scene.kernel import Array
from poseblend.scene.listing import Listed
from poseblend.scene.values import Checker

check_options = Checker[FileOptions](FileOptions)
_check_format = Checker[Format](Format)


class Take(Listed):
    """A finished recording, from `Recorder.take` or `bake`.

    An option that is left out of a call is that of the scenario's `output`, or else the default that `save` lists.
    """

    _unlisted = ("footage", "write")

    def __init__(self, footage: Footage, defaults: FileOptions | None = None) -> None:
        self.footage, self._defaults = footage, defaults or FileOptions()

    def __repr__(self) -> str:
        return f"Take({self.seconds:g} s, {len(self.footage.actors)} actors, {len(self.footage.props)} other nodes)"

    @property
    def seconds(self) -> float:
        """The time from its first frame to its last."""
        return self.footage.seconds

    @property
    def events(self) -> list[AnyEvent]:
        """What happened, in order. Each event also has its `time` in the take, in seconds."""
        return list(map(typed_event, self.footage.events))

    @checks_keywords
    def arrays(
        self,
        *,
        actor: str | Unset | None = ...,
        fps: float | Unset | None = ...,
        start: float | Unset = ...,
        end: float | Unset | None = ...,
        tolerance: float | Unset | None = ...,
        name: str | Unset = ...,
    ) -> dict[str, Array]:
        """The arrays that an .npz of it holds, by name, in metres in world space. The options are those of `save`."""
        return dict(arrays_of(*self._cut(given_fields(TakeOptions, locals()))[:2]))

    @checks_keywords
    def to_bytes(
        self,
        format: Format,
        *,
        actor: str | Unset | None = ...,
        fps: float | Unset | None = ...,
        start: float | Unset = ...,
        end: float | Unset | None = ...,
        tolerance: float | Unset | None = ...,
        name: str | Unset = ...,
        camera: VectorLike | Unset | None = ...,
    ) -> bytes:
        """The bytes of a `glb`, `gltf`, `vrma`, `bvh`, `npz`, `png` or `gif`. The options are those of `save`."""
        options, file = given_fields(FileOptions, locals()), io.BytesIO()
        self.write(file, format, options)
        return file.getvalue()

    def write(self, file: IO[bytes], format: Format, options: dict[str, Any]) -> None:
        """To an open file, so that a long take's is never in memory whole."""
        footage, timeline, checked = self._cut(options)
        match _check_format(format, "format"):
            case "npz":
                write_npz(file, footage, timeline)
            case "bvh":
                check_one_actor([actor.id for actor in footage.actors], "A BVH file")
                if not checked.fps and (seconds := frame_time_of(footage.actors[0].asset)):
                    timeline = self._cut(options | {"fps": 1 / seconds})[1]
                write_bvh(file, footage.actors[0], timeline)
            case "vrma":
                check_one_actor([actor.id for actor in footage.actors], "A .vrma")
                file.writelines(vrma_file(footage.actors[0], timeline, checked).glb_parts())
            case "glb" | "gltf":
                made = (actor_file if checked.actor else scene_file)(footage, timeline, checked)
                file.writelines(made.glb_parts() if format == "glb" else made.text_parts())
            case _:
                from poseblend.baking.previews.pictures import write_gif, write_png  # Only previews need pillow.

                (write_png if format == "png" else write_gif)(file, footage, checked)

    @checks_keywords
    def save(
        self,
        path: FilePath,
        *,
        actor: str | Unset | None = ...,
        fps: float | Unset | None = ...,
        start: float | Unset = ...,
        end: float | Unset | None = ...,
        tolerance: float | Unset | None = ...,
        name: str | Unset = ...,
        camera: VectorLike | Unset | None = ...,
    ) -> None:
        """Write a file, whole or not at all.

        Args:
            path: Its ending chooses the format: .glb, .gltf, .vrma, .bvh, .npz, .png or .gif.
            actor: The id of one actor to write alone. None writes the whole scene.
            fps: Frames a second. By default one for each step, or from BVH to BVH the input's rate.
            start: Leave out what is before this many seconds.
            end: Leave out what is after this many seconds.
            tolerance: For glTF: drop keys, moving nothing by more than this many metres in any frame.
            name: For glTF: the animation's name, by default `baked`.
            camera: For previews: the direction from the action toward the camera. By default a side in clear view.
        """
        options, target = given_fields(FileOptions, locals()), Path(path)
        format = format_of(target)
        if target.is_file() and any(
            target.stat().st_size == len(actor.asset.source) > 0 and target.read_bytes() == actor.asset.source
            for actor in self.footage.actors
        ):
            raise overwrites_input(target)
        with whole_file(target) as file:
            self.write(file, format, options)

    def _cut(self, options: dict[str, Any]) -> tuple[Footage, Timeline, FileOptions]:
        checked = check_options(dict(self._defaults) | options)
        footage = self.footage.only(checked.actor) if checked.actor else self.footage
        return footage, Timeline(footage.seconds, footage.world.dt, checked), checked


def check_one_actor(actors: list[str], file: str) -> None:
    if len(actors) != 1:
        choices = f"Choose one of {', '.join(map(quoted, actors[:10]))} with the option `actor`."
        raise Invalid(
            "invalid_value",
            f"{file} holds one actor, and the take has {len(actors)}. {choices if actors else 'Write glTF.'}",
        )


def overwrites_input(path: Path) -> Invalid:
    return Invalid("output_is_input", f"{quoted(str(path))} is one of the inputs. Write to another name.")
