"""Joining a match on a server."""
from __future__ import annotations

import math
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any

from ._checks import (INT_MAX, MAX_SEATS, AnyPath, c_optional_text, c_output_path, c_text, flag,
                      integer, mapping, real)
from ._commands import Given, Refusal, Units, build_command, encode_input
from ._native import Resource, call, exception, ffi, lib, logger, text
from ._tables import Events, Table
from .errors import Error, LimitError, UsageError
from .game import Game, Modules, bundle_bytes, game_of_bundle, param_text
from .lobby import Lobby, Message, read_lobby
from .schema import Schema, read_schema
from .view import View, ViewMaker

_MESSAGES = {lib.TAC_SEAT_CHAT: "chat", lib.TAC_SEAT_DENIED: "denied",
             lib.TAC_SEAT_RECONNECTING: "reconnecting", lib.TAC_SEAT_RECONNECTED: "reconnected"}
_KEPT_MESSAGES = 1000
# The server says nothing of a command that it accepts, so this many are kept for its refusals.
_KEPT_COMMANDS = 4096
_FOREVER_NS = 2**63 - 1


def _discard_unfinished(drafts: list[Any]) -> None:
    for draft in drafts:
        lib.tac_draft_discard(draft)


class _Play:
    """What a client keeps for the world that it has joined."""

    def __init__(self, world: Any) -> None:
        self.schema = read_schema(world)
        self.views = ViewMaker(self.schema)
        self.events = Events(self.schema, None, shown=True)
        self.has_started = False
        self.new_ticks = 0  # since `step` last returned
        self.is_due = False  # `step` should return, however few those are
        self.is_reported = False  # `step` has returned, and so the events are old


class Client(Resource):
    """A player or a spectator in one match on a server. It is for one thread at a time.

    Packets move only during `step`, `views` and `wait`. If the server has dropped a client that was
    silent for too long, the next of those calls takes the seat back.
    """

    lobby: Lobby  #: as it was last sent
    ended: bool
    winner: int | None

    def __init__(self, server: str, *, name: str | None = None, password: str | None = None,
                 seat: int | None = None, team: int | None = None, spectate: bool = False,
                 ready: bool = True, token: str | None = None, record: AnyPath | None = None,
                 overwrite: bool = False, timeout: float = 30,
                 modules: Iterable[AnyPath] = ()) -> None:
        """Joins "HOST:PORT" or "HOST", and returns once it is in the lobby.

        `seat` is the one that it would like. `token` is an earlier client's, to take its seat back.
        With `record`, the server's replay is saved there when the match ends. `timeout` is how many
        seconds it looks for a server that has fallen silent. `modules` are only for `game`.
        """
        super().__init__("client")
        self._guard.bind_to_process()
        address = c_text(server, "the server")
        texts = {"name": c_optional_text(name, "the name"),
                 "password": c_optional_text(password, "the password"),
                 "token": c_optional_text(token, "the token")}
        desc = ffi.new("tac_seat_desc *", {
            **texts, "wants_content": True, "manual_ready": True,
            "role": lib.TAC_ROLE_SPECTATOR if flag(spectate, "spectate") else lib.TAC_ROLE_PLAYER,
            "seat": 0 if seat is None else integer(seat, "the seat", 1, MAX_SEATS),
            "timeout_ms": math.ceil(1000 * real(timeout, "the timeout", 0.001, 86400))})
        self._server, self._modules = server, Modules(modules)
        self._team = None if team is None else integer(team, "the team", 1, MAX_SEATS)
        self._is_ready = flag(ready, "ready")
        self._event = ffi.new("tac_seat_event *")
        self._drafts: list[Any] = []  # the replay's, until it has been fetched
        self._play: _Play | None = None
        self._game: Game | None = None
        self._given: dict[int, Given] = {}
        self._refusals: list[Refusal] = []
        self._messages: deque[Message] = deque(maxlen=_KEPT_MESSAGES)
        self._failure: Error | None = None
        self._replay_failure: Error | None = None
        self._has_news = self.ended = False
        self.winner = None
        try:
            self._cleanup.callback(_discard_unfinished, self._drafts)
            if record is not None:
                self._drafts.append(call(lib.tac_draft_create, c_output_path(record),
                                         flag(overwrite, "overwrite")))
            self._connect(address, desc)
        except BaseException:
            self.close()
            raise

    def _connect(self, address: bytes, desc: Any) -> None:
        self._udp = self._own(call(lib.tac_udp_connect, address), lib.tac_udp_destroy)
        desc.transport, desc.natives = lib.tac_udp_transport(self._udp), self._modules.natives
        self._seat = self._own(call(lib.tac_seat_create, desc), lib.tac_seat_destroy, self._modules)
        for draft in self._drafts:
            lib.tac_seat_fetch_replay(self._seat, lib.tac_draft_sink(draft))
        self._poll_until(lambda: hasattr(self, "lobby"), None)
        self._has_news = False

    def __repr__(self) -> str:
        return f"<Client of {self._server}>"

    # --- The server's events.

    def _poll(self, sleeps: bool) -> bool:
        """Handles one event, if there is one."""
        if self._failure:
            raise self._failure
        now_ns = lib.tac_udp_wait(self._udp, _FOREVER_NS if sleeps else 0)
        if not lib.tac_seat_poll(self._seat, now_ns, self._event):
            return False
        self._handle(self._event)
        return True

    def _poll_until(self, is_done: Callable[[], bool], timeout: float | None) -> bool:
        deadline = time.monotonic() + (
            math.inf if timeout is None else real(timeout, "the timeout", 0, math.inf))
        is_idle = False
        while not (self.ended or is_done()):
            is_idle = not self._poll(is_idle)
            if is_idle and time.monotonic() >= deadline:
                return False
        return True

    def _handle(self, event: Any) -> None:
        kind = event.kind
        if kind in _MESSAGES:
            self._messages.append(Message(_MESSAGES[kind], event.tick, text(event.name),
                                          text(event.text)))
            self._has_news = True
            if kind == lib.TAC_SEAT_DENIED:
                logger.warning("the server has denied a request: %s", text(event.text))
        elif kind == lib.TAC_SEAT_LOBBY:
            self._note_lobby()
        elif kind == lib.TAC_SEAT_CONTENT:
            self._game = self._play = None
        elif kind == lib.TAC_SEAT_JOINED:
            self._play = None
        elif kind == lib.TAC_SEAT_REFUSED:
            self._note_refusals(event.tick, event.sequence, event.sequence, event.verdict.reason)
        elif kind == lib.TAC_SEAT_LOST:
            self._note_refusals(event.tick, event.sequence, event.last_sequence,
                                "the connection was lost, so it may never have run")
        elif kind == lib.TAC_SEAT_FETCHED:
            self._keep_replay(event)
        elif kind == lib.TAC_SEAT_FAILED:
            self._failure = exception(event.error, self._server)
            raise self._failure
        if world := lib.tac_seat_world(self._seat):
            self._note_world(kind, world)
        self.ended = kind == lib.TAC_SEAT_FINISHED

    def _note_lobby(self) -> None:
        self.lobby = read_lobby(lib.tac_seat_lobby(self._seat))
        self._has_news = True
        person = lib.tac_seat_status_of(self._seat).person
        for own in self.lobby.people:
            if own.id != person or self.lobby.stage != "lobby":
                continue
            # If one of these is not sent, the next lobby brings another try.
            if self._team and own.seat and self._try_request(lib.TAC_REQUEST_TEAM, seat=own.seat,
                                                             value=self._team):
                self._team = None
            if self._is_ready and not own.ready:
                self._try_request(lib.TAC_REQUEST_READY, value=1)

    def _note_world(self, kind: int, world: Any) -> None:
        if kind == lib.TAC_SEAT_JOINED:
            self._play = _Play(world)
        play = self._play
        if not play:
            return
        self.winner = lib.tac_world_winner(world) or None
        if kind == lib.TAC_SEAT_TICK:
            if play.is_reported:
                play.events.clear()
            play.is_reported = False
            play.events.add_world(world)
            play.new_ticks += 1
        elif kind in (lib.TAC_SEAT_STARTED, lib.TAC_SEAT_RESTORED):
            play.has_started |= kind == lib.TAC_SEAT_STARTED
            play.is_due = self._has_news = True
        elif kind == lib.TAC_SEAT_WAITING:
            play.is_due |= play.new_ticks > 0

    def _note_refusals(self, tick: int, first: int, last: int, reason: Any) -> None:
        for sequence in [number for number in self._given if first <= number <= last]:
            self._refusals.append(self._given.pop(sequence).refusal(tick, reason))

    def _keep_replay(self, event: Any) -> None:
        if event.error.status:
            self._replay_failure = exception(event.error, self._server)
        if self._drafts and (event.is_cut_short or not event.error.status):
            try:
                call(lib.tac_draft_commit, self._drafts.pop())
            except Error as error:
                self._replay_failure = error

    # --- Playing.

    def _joined(self) -> tuple[_Play, Any]:
        world = lib.tac_seat_world(self._seat)
        if not self._play or not world:
            raise UsageError("the client holds no state of the match yet; `step` waits for one")
        return self._play, world

    def step(self, ticks: int = 1, *, timeout: float | None = None) -> list[Refusal]:
        """Sends what you have given, and waits until the match is at least `ticks` further on.

        It returns sooner when the match starts, ends, or waits for a command. At deadline pace it
        then skips to the newest tick that has arrived, so that a slow bot does not fall behind. The
        result is the refusals that have come since the last call. After `timeout` seconds it raises
        TimeoutError, and may be called again.
        """
        with self._guard:
            ticks = integer(ticks, "ticks", 1, INT_MAX)
            if self.ended:
                raise UsageError("the match has ended")

            def is_due() -> bool:
                play = self._play
                return bool(play and play.has_started and lib.tac_seat_world(self._seat) and
                            (play.is_due or play.new_ticks >= ticks))

            if not self._poll_until(is_due, timeout):
                raise TimeoutError("the match has not moved on in that time")
            # At strict pace, a further poll would end the turn before the caller has had it.
            while self.lobby.pace == "deadline" and not self.ended and self._poll(sleeps=False):
                self._poll_until(is_due, None)
            if play := self._play:
                if play.is_reported:
                    play.events.clear()
                play.new_ticks, play.is_due, play.is_reported = 0, False, True
            if self.ended and self._replay_failure:
                raise self._replay_failure
            refusals, self._refusals = self._refusals, []
            return refusals

    def views(self, every: int = 1) -> Iterator[View]:
        """Steps until the match ends, and yields each view. Refusals are logged as warnings."""
        while not self.ended:
            refusals = self.step(every)
            if self.ended:
                return
            for refusal in refusals:
                logger.warning("'%s' was refused: %s", refusal.command, refusal.reason)
            yield self.view()

    def view(self) -> View:
        """Returns what the client's seat sees now, just as Match.view would."""
        with self._guard:
            play, world = self._joined()
            return play.views.look(world, lib.tac_seat_status_of(self._seat).seat)

    def events(self, *names: str, raw: bool = False) -> Table:
        """Returns the presentation events of all the ticks that the last `step` went through."""
        with self._guard:
            return self._joined()[0].events.table(raw, names or None)

    def give(self, command: str, /, units: Units = (), **arguments: object) -> None:
        """Gives a command as Match.give does. A later `step` says if it is refused."""
        with self._guard:
            play, world = self._joined()
            given = build_command(play.schema, world, lib.tac_seat_status_of(self._seat).seat,
                                  command, units, arguments)
            verdict = ffi.new("tac_verdict *")
            if sequence := lib.tac_seat_give(self._seat, given.command, verdict):
                self._given[sequence] = given
                if len(self._given) > _KEPT_COMMANDS:
                    del self._given[next(iter(self._given))]
            else:
                self._refusals.append(given.refusal(lib.tac_world_tick(world), verdict.reason))

    def set_input(self, name: str, value: object) -> None:
        """Holds an input as Match.set_input does."""
        with self._guard:
            change = encode_input(self._joined()[0].schema, name, value)
            if not lib.tac_seat_set_input(self._seat, *change):
                raise UsageError("only a player in a match has inputs")

    @property
    def seat(self) -> int | None:
        """Its seat, or None for a spectator."""
        with self._guard:
            return lib.tac_seat_status_of(self._seat).seat or None

    @property
    def is_host(self) -> bool:
        """Whether it is the lobby's host, who may choose the game and start and end the match."""
        with self._guard:
            return bool(lib.tac_seat_status_of(self._seat).person == self.lobby.host)

    @property
    def token(self) -> str:
        """A secret with which a new Client gets this one's seat back, as after a crash."""
        with self._guard:
            status = lib.tac_seat_status_of(self._seat)
            return text(status.token)

    @property
    def schema(self) -> Schema:
        """What the game of the match declares."""
        with self._guard:
            return self._joined()[0].schema

    @property
    def game(self) -> Game:
        """The game that the server has sent. If it has secrets, its scenarios are empty."""
        with self._guard:
            if self._game is None:
                bundle = lib.tac_seat_bundle(self._seat)
                if not lib.tac_bundle_desc(bundle).entry:
                    raise UsageError("the game's files have not come yet")
                self._game = game_of_bundle(bundle_bytes(bundle), self._modules.paths)
            return self._game

    # --- The lobby. The server answers a request with a new lobby, or with a "denied" message.

    def wait(self, timeout: float | None = None) -> bool:
        """Waits for a new lobby, a message, or the start. Returns false after `timeout` seconds."""
        with self._guard:
            has_news = self._poll_until(lambda: self._has_news, timeout)
            self._has_news = False
            return has_news

    def messages(self) -> list[Message]:
        """Returns the messages that have come since the last call, or the last thousand of them."""
        with self._guard:
            messages = list(self._messages)
            self._messages.clear()
            return messages

    def _try_request(self, kind: int, **members: Any) -> bool:
        request = ffi.new("tac_request *", {"kind": kind, **members})
        return bool(lib.tac_seat_request(self._seat, request, ffi.NULL))

    def _request(self, kind: int, **members: Any) -> None:
        with self._guard:
            call(lib.tac_seat_request, self._seat,
                 ffi.new("tac_request *", {"kind": kind, **members}))

    def set_ready(self, ready: bool = True) -> None:
        """Says whether it is ready. It says so again whenever the lobby changes."""
        self._is_ready = flag(ready, "ready")
        self._request(lib.TAC_REQUEST_READY, value=self._is_ready)

    def chat(self, line: str, *, team: bool = False) -> None:
        """Sends a line of chat to everyone, or only to its team."""
        self._request(lib.TAC_REQUEST_CHAT, text=ffi.new("char[]", c_text(line, "the line")),
                      value=lib.TAC_AUDIENCE_TEAM if flag(team, "team") else lib.TAC_AUDIENCE_ALL)

    def sit(self, seat: int | None) -> None:
        """Moves to a seat, or with None becomes a spectator."""
        self._request(lib.TAC_REQUEST_SIT,
                      seat=0 if seat is None else integer(seat, "the seat", 1, MAX_SEATS))

    def set_team(self, seat: int, team: int | None) -> None:
        """Sets the team of its own seat, or as the host of any seat."""
        self._request(lib.TAC_REQUEST_TEAM, seat=integer(seat, "the seat", 1, MAX_SEATS),
                      value=0 if team is None else integer(team, "the team", 1, MAX_SEATS))

    def pause(self, paused: bool = True) -> None:
        """Pauses the match, or lets it go on."""
        self._request(lib.TAC_REQUEST_PAUSE if flag(paused, "paused") else lib.TAC_REQUEST_UNPAUSE)

    def choose_game(self, game: str, *, scenario: str = "", seats: int | None = None,
                    params: Mapping[str, object] | None = None) -> None:
        """As the host, changes what is played to one of the lobby's games."""
        texts = [(c_text(name, "a parameter's name", lib.TAC_NAME_SIZE),
                  c_text(param_text(value), "a parameter's value", lib.TAC_TEXT_SIZE))
                 for name, value in mapping(params, "params").items()]
        if len(texts) > lib.TAC_LOBBY_PARAMS:
            raise LimitError(f"a lobby takes at most {lib.TAC_LOBBY_PARAMS} parameters")
        self._request(lib.TAC_REQUEST_SETUP, setup=ffi.new("tac_setup *", {
            "game": c_text(game, "the game", lib.TAC_NAME_SIZE),
            "scenario": c_text(scenario, "the scenario", lib.TAC_NAME_SIZE),
            "seats": 0 if seats is None else integer(seats, "seats", 1, MAX_SEATS),
            "params": texts, "param_count": len(texts)}))

    def set_computer(self, seat: int, level: int | None = None) -> None:
        """As the host, gives a seat to the computer. Levels count from 1."""
        self._request(lib.TAC_REQUEST_COMPUTER, seat=integer(seat, "the seat", 1, MAX_SEATS),
                      value=0 if level is None else integer(level, "the level", 1))

    def start(self) -> None:
        """As the host, starts the match although some seats are empty."""
        self._request(lib.TAC_REQUEST_START)

    def end(self) -> None:
        """As the host, ends the match for everyone."""
        self._request(lib.TAC_REQUEST_END)
