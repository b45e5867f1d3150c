"""What can be added to a node."""

from typing import TYPE_CHECKING, ClassVar

if TYPE_CHECKING:
    from poseblend.scene.graph.node import Node


class Component:
    """What can be added to a node. Subclass it to keep data of your own there. A node holds one of each class."""

    type_name: ClassVar[str] = "component"
    """A name for this class of component."""
    _host: "Node | None" = None

    @property
    def host(self) -> "Node | None":
        """The node that it is on, or None."""
        return self._host

    def _attached(self) -> None:
        """Called once `host` is set."""

    def _detaching(self) -> None:
        """Called while `host` is still set."""
