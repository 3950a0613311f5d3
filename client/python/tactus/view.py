"""Views: the state of a match on one tick, as one viewer sees it."""
from __future__ import annotations

import operator
from functools import partial
from numbers import Integral
from typing import Any

from ._checks import MAX_SEATS, flag, integer, look_up
from ._commands import AnyEntity
from ._native import Handle, ffi, lib, text
from ._tables import Entities, Events, Names, Table
from ._values import Array, copy_array, decode, decode_one, encode_entity, lend_array
from .errors import NotFoundError, UsageError
from .schema import Field, Schema


class View:
    """One tick of a match, a replay or a client, as a seat sees it or as a whole.

    A view never changes. It and its arrays stay valid after its source steps or closes, and any
    thread may read them. A field that the seat may not see reads as zero.
    """

    schema: Schema
    seat: int | None  #: None for the whole state, and 0 for a spectator
    tick: int
    seats: int  #: how many the match has
    ended: bool
    winner: int | None

    def __init__(self, schema: Schema, seat: int | None, lease: Handle) -> None:
        """Do not call this: Match.view, Replay.view and Client.view make views."""
        if not isinstance(lease, Handle):
            raise TypeError("a View comes from a match, a replay or a client")
        self.schema, self.seat, self._lease = schema, seat, lease
        world = self._world_pointer = lib.tac_view_world(lease.pointer)
        self.tick = lib.tac_world_tick(world)
        self.seats = lib.tac_world_seat_count(world)
        self.ended = lib.tac_world_ended(world)
        self.winner = lib.tac_world_winner(world) or None

    @property
    def _world(self) -> Any:
        return self._lease.pointer and self._world_pointer

    def __repr__(self) -> str:
        viewer = "" if self.seat is None else f" for seat {self.seat}"
        return f"<View of {self.schema.name} at tick {self.tick}{viewer}>"

    def _values(self, type_name: str, name: str) -> tuple[Field, Any, int]:
        kind = look_up(self.schema.types, type_name, "type")
        field = look_up(kind.fields, name, "field", f"the type '{kind.name}'")
        count = ffi.new("int32_t *")
        lib.tac_world_ids(self._world, kind.number, count)
        return field, lib.tac_world_values(self._world, kind.number, field.number), count[0]

    def column(self, type: str, field: str, *, raw: bool = False) -> Array:
        """Returns a field, or "id" or "owner", for each row of a type's table. It is read-only.

        A row whose id is 0 is empty. A list gives two dimensions, and is padded beyond `lengths`.
        Ints, entities and anything `raw` are the view's own memory, with no copy. Otherwise a fixed
        becomes an exact float, a bool a bool, and an enum, a type or a text its name.
        """
        raw = flag(raw, "raw")
        if isinstance(field, str) and field in ("id", "owner"):
            number = look_up(self.schema.types, type, "type").number
            count = ffi.new("int32_t *")
            ids = lib.tac_world_ids(self._world, number, count)
            pointer = ids if field == "id" else lib.tac_world_owners(self._world, number)
            return lend_array(pointer, (count[0],), (1,), self._lease)
        declared, found, rows = self._values(type, field)
        if declared.capacity:
            width = found.lengths[0] if declared.shared and rows else declared.capacity
            values = lend_array(found.values, (rows, width), (found.stride, 1), self._lease)
        else:
            values = lend_array(found.values, (rows,), (found.stride,), self._lease)
        decoded = decode(declared, values, raw)
        decoded.flags.writeable = False
        return decoded

    def lengths(self, type: str, field: str) -> Array:
        """Returns the length of a list in each row of a type's table, with no copy."""
        declared, found, rows = self._values(type, field)
        if not declared.capacity:
            raise UsageError(f"{declared.name} is not a list")
        return lend_array(found.lengths, (rows,), (int(found.stride != 0),), self._lease)

    def table(self, *fields: str, types: Names = None, owner: int | None = None,
              raw: bool = False) -> Table:
        """Returns a row for each living entity that has all these fields, whatever its type.

        The columns are tick, id, type, owner and the fields. `types` and `owner` keep only some.
        """
        dataset = Entities(self.schema, fields, types, owner)
        dataset.add_world(self._world)
        return dataset.table(raw)

    def events(self, *names: str, raw: bool = False) -> Table:
        """Returns this tick's presentation events, or those that have these names."""
        dataset = Events(self.schema, names or None, shown=True)
        dataset.add_world(self._world)
        return dataset.table(raw)

    def entity(self, entity: AnyEntity) -> Entity:
        """Returns a living entity, by its id or by the name that the scenario gave it."""
        number = encode_entity(self._world, entity, "the entity")
        if not lib.tac_world_alive(self._world, number):
            raise NotFoundError(f"the view has no entity {number}")
        return Entity(self, number)

    def entities(self, *types: str, owner: int | None = None) -> list[Entity]:
        """Returns the living entities, or those of these types or this owner, in order of id."""
        ids = self.table(types=types or None, owner=owner, raw=True)["id"]
        return [Entity(self, number) for number in sorted(ids.tolist())]

    def seat_entity(self, seat: int) -> Entity:
        """Returns the entity that stands for a seat, which holds such things as its resources."""
        number = lib.tac_world_seat(self._world, integer(seat, "the seat", 1, self.seats))
        if not lib.tac_world_alive(self._world, number):
            raise NotFoundError(f"the view has no entity for seat {seat}")
        return Entity(self, number)

    @property
    def world(self) -> Entity:
        """The world's own row, which holds the game's singletons and grids."""
        return Entity(self, lib.TAC_WORLD_ID)

    @property
    def remembered(self) -> Array:
        """The ids of the entities that are out of sight, and are shown as they were last seen."""
        count = ffi.new("int32_t *")
        ids = lib.tac_view_remembered(self._lease.pointer, count)
        return lend_array(ids, (count[0],), (1,), self._lease)

    def are_friends(self, seat: int, other: int) -> bool:
        """Returns whether two seats are the same, or are in one team."""
        return bool(lib.tac_seats_are_friends(self._world, integer(seat, "a seat", 0, MAX_SEATS),
                                              integer(other, "a seat", 0, MAX_SEATS)))

    def __contains__(self, entity: object) -> bool:
        """`id in view` says whether that entity is alive, as far as the viewer knows."""
        return bool(lib.tac_world_alive(self._world, integer(entity, "the entity")))


class Entity:
    """One entity of a view. `entity["Health.hp"]` reads a field, and it serves as its own id."""

    __slots__ = ("_view", "_id")

    def __init__(self, view: View, id: int) -> None:
        """Do not call this: a view makes its entities."""
        if not isinstance(view, View):
            raise TypeError("an Entity comes from a view")
        self._view, self._id = view, integer(id, "the entity")

    @property
    def id(self) -> int:
        """Its id, which no other entity of the match will have."""
        return self._id

    @property
    def type(self) -> str:
        """The name of its type."""
        world = self._view._world
        return text(lib.tac_world_type_name(world, lib.tac_world_type_of(world, self._id)))

    @property
    def owner(self) -> int:
        """The seat that owns it, or 0."""
        return int(lib.tac_world_owner(self._view._world, self._id))

    @property
    def name(self) -> str | None:
        """The name that the scenario gave it."""
        return text(lib.tac_world_name_of(self._view._world, self._id)) or None

    def __getitem__(self, field: str) -> Any:
        """Returns a field's value. A list is an array."""
        kind = self._view.schema.types[self.type]
        declared = look_up(kind.fields, field, "field", f"the type '{kind.name}'")
        world = self._view._world
        value = lib.tac_world_get(world, self._id, declared.number)
        if not declared.capacity:
            return decode_one(declared, value)
        found = lib.tac_world_values(world, kind.number, declared.number)
        ids = self._view.column(kind.name, "id")
        row = int((ids == self._id).argmax()) if kind.number and value else 0
        return decode(declared, copy_array(found.values + row * found.stride, value))

    def __contains__(self, name: object) -> bool:
        """`"Health" in entity` says whether it has a component. A field's name works too."""
        kind = self._view.schema.types[self.type]
        return isinstance(name, str) and (name in kind.fields or name in kind.components)

    def is_enabled(self, component: str) -> bool:
        """Returns whether one of its components is switched on."""
        kind = self._view.schema.types[self.type]
        name = look_up({name: name for name in kind.components}, component, "component",
                       f"the type '{kind.name}'")
        world = self._view._world
        return bool(lib.tac_world_enabled(world, self._id,
                                          lib.tac_world_component(world, name.encode())))

    def __index__(self) -> int:
        return self._id

    def __eq__(self, other: object) -> bool:
        """An entity equals its id, and so itself in any other view of the match."""
        return isinstance(other, (Entity, Integral)) and self._id == operator.index(other)

    def __hash__(self) -> int:
        return hash(self._id)

    def __repr__(self) -> str:
        return f"<Entity {self._id}: {self.type} of seat {self.owner}>"


def _keep_spare(spares: dict[int, Handle], viewer: int, memory: Handle, _pointer: Any) -> None:
    spares[viewer] = memory


class ViewMaker:
    """Makes the views of one game's worlds. It reuses the memory of a view that nothing holds."""

    def __init__(self, schema: Schema) -> None:
        self._schema = schema
        self._spares: dict[int, Handle] = {}

    def look(self, world: Any, seat: int | None) -> View:
        viewer = lib.TAC_VIEWER_ALL if seat is None else seat
        memory = (self._spares.pop(viewer, None) or
                  Handle(lib.tac_view_create(world, viewer), lib.tac_view_destroy))
        lib.tac_view_update(memory.pointer, world)
        lease = Handle(memory.pointer, partial(_keep_spare, self._spares, viewer, memory))
        return View(self._schema, seat, lease)
