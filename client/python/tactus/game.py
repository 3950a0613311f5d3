"""Loading a game."""
from __future__ import annotations

from collections.abc import Iterable, Mapping

from ._checks import AnyPath, c_path, c_text, several
from ._native import Handle, call, ffi, lib, text


class Game:
    """A game, loaded for one scenario and one set of parameters. It never changes."""

    def __init__(self, game: AnyPath, *, scenario: str | None = None,
                 params: Mapping[str, object] | None = None, mods: Iterable[AnyPath] = ()) -> None:
        texts = [(ffi.new("char[]", c_text(name, "a parameter")),
                  ffi.new("char[]", str(value).encode())) for name, value in (params or {}).items()]
        c_params = ffi.new("tac_param[]", texts)
        name = ffi.NULL if scenario is None else ffi.new("char[]", c_text(scenario, "scenario"))
        desc = ffi.new("tac_content_desc *", {
            "natives": lib.tac_kit(), "scenario": name, "params": c_params,
            "param_count": len(texts)})
        add_ons = [ffi.new("char[]", c_path(mod, "a mod")) for mod in several(mods, "mods")]
        self._content = Handle(
            call(lib.tac_content_load_game, c_path(game, "the game"), add_ons, len(add_ons), desc),
            lib.tac_content_destroy)
        self.name = text(lib.tac_world_game(lib.tac_content_empty_world(self._content.pointer)))
