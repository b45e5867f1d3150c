"""What can be added to a node."""

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from poseblend.scene.graph.node import Node


class Component:
    """A node holds at most one component of each class."""

    type_name: ClassVar[str] = "component"
    _host: "Node | None" = None

    @property
    def host(self) -> "Node | None":
        return self._host

    def _attached(self) -> None:
        """Called once `host` is set."""

    def _detaching(self) -> None:
        """Called while `host` is still set."""
