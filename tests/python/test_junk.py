"""Every public method gets seeded junk, and must raise or work. TACTUS_JUNK_SEEDS adds seeds."""
import gc
import inspect
import logging
import os
import random
import socket
import types
from fractions import Fraction
from pathlib import Path

import numpy as np

import tactus
from support import PATIENCE_SECONDS, POND, PackageTest

JUNK = [None, True, 0, -1, 1, 64, 65, 2**31 - 1, 2**31, -2**31, 2**64, 10**400, 0.5, 1e300,
        float("nan"), float("inf"), Fraction(1, 3), 1j, "", "x", "\0", "\ud800", "x" * 5000, "é\n",
        b"x", [], [None], [[1]], [1] * 20000, ["x", 3], (1, 2), {}, {1: 2}, {"x": object}, {1, 2},
        object(), np.int8(2), np.zeros((2, 2)), np.array(3), np.array([], int), np.array(["frog"])]
NAMES = ["frog", "player", "world", "fly"]
FIELDS = ["Position.x", "Purse.ledger", "Frog.call", "Frog.prey", "Weather.age", "id", "owner"]
# Values that make sense, by parameter, so that junk also reaches what comes after the first check.
SENSE = {
    "seat": [1, 2], "other": [1], "owner": [0, 1], "team": [1], "seats": [2, 3], "seed": [0, 5],
    "tick": [0, 3], "first": [0, 2], "last": [4], "every": [1, 3], "ticks": [1, 3],
    "type": NAMES, "types": NAMES, "field": FIELDS, "fields": FIELDS, "component": ["Frog"],
    "entity": [3, "kermit", -1], "units": [(), 3, [4, 5]], "level": [None], "computers": [[2]],
    "command": ["pay", "jump", "fly-off", "aim"], "names": ["splash", "ripple", "pay"],
    "name": ["lean", "croak", "aim"], "value": [1, (1, 2)], "threads": [1, 2], "line": ["hello"],
    "path": ["in.tacreplay", "out.tacreplay"], "game": [POND], "scenario": ["day"],
    "params": [{"frogs": 1}], "mods": [[]], "modules": [[]], "timeout": [0],
    "arguments": ["amount", "to", "to_x", "mood", "onto", "after", "x", "y"],
}
SPECIAL = {"__getitem__", "__contains__", "__repr__", "__eq__", "__copy__", "__enter__"}
KINDS = (tactus.Game, tactus.Match, tactus.View, tactus.Entity, tactus.Replay, tactus.Client)


def members(kind):
    return [name for name in dir(kind) if name in SPECIAL or not name.startswith("_")]


class Junk(PackageTest):
    def value(self, name):
        if name == "timeout":  # Any other number would be a real wait.
            return self.random.choice([0, 0, 0, -1, "x", float("nan"), []])
        if self.random.random() < 0.75:
            return self.random.choice(SENSE.get(name, [False, True]))
        value = self.random.choice(JUNK + self.things[-12:])
        is_long = isinstance(value, (int, tactus.Entity)) and 9 < value.__index__() < 2 * 10**9
        return 2 if name in ("ticks", "threads") and is_long else value

    def call(self, function):
        positional, named = [], {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind == parameter.VAR_POSITIONAL:
                positional += [self.value(name) for _ in range(self.random.randrange(3))]
            elif parameter.kind == parameter.VAR_KEYWORD:
                named.update((key, self.value("value"))
                             for key in self.random.sample(SENSE[name], self.random.randrange(3)))
            elif parameter.default is parameter.empty:
                positional.append(self.value(name))
            elif self.random.random() < 0.4 or name == "timeout":
                named[name] = self.value(name)
        return function(*positional, **named)

    def attempt(self, thing, name):
        try:
            result = getattr(thing, name)
            if isinstance(result, (types.MethodType, type)):
                result = self.call(result)
        except (tactus.Error, TypeError, TimeoutError):
            return
        self.worked.add((type(thing), name))
        if isinstance(result, np.ndarray):
            self.arrays.append((result, result.copy()))
        elif isinstance(result, KINDS):
            self.things.append(result)

    def storm(self, seed, client):
        self.random, self.arrays = random.Random(seed), []
        with self.pond.match(computers=[1]) as match:
            match.record("in.tacreplay", overwrite=True)
            match.step(9)
        self.things = []
        for _ in range(40):
            match = self.pond.match(events=True)
            self.things += [self.pond, match, match.view(), match.view(1).entity(3),
                            tactus.Replay("in.tacreplay"), client]
            for thing in self.things[-6:] * 6 + self.random.choices(self.things, k=15):
                name = self.random.choice(members(type(thing)))
                # The client has to last. Nor is one ever made from junk, which might be an address.
                if thing is not client or name not in ("close", "end", "sit"):
                    self.attempt(thing, name)
            self.attempt(tactus, self.random.choice(["Game", "Replay", "Match", "View", "Entity"]))
            self.random.shuffle(self.things)
            del self.things[20:]
            gc.collect(0)
        for array, copy in self.arrays:
            np.testing.assert_array_equal(array, copy)
        self.things = []
        gc.collect()
        if Path("out.tacreplay").exists():
            tactus.Replay("out.tacreplay").verify()

    def test_junk_raises_and_never_crashes(self):
        logging.disable()
        self.addCleanup(logging.disable, logging.NOTSET)
        server = self.serve(POND, "--ai", 1, "--timeout", 3600, "--tracks", "none")
        self.worked = set()
        with tactus.Client(server, timeout=PATIENCE_SECONDS) as client:
            client.step(timeout=PATIENCE_SECONDS)
            for seed in range(int(os.environ.get("TACTUS_JUNK_SEEDS", 2))):
                with self.subTest(seed=seed):
                    self.storm(seed, client)
            while not client.ended:  # The server denies requests for a while after so many.
                self.attempt(client, "end")
                while client.wait(0.3) and not client.ended:
                    pass
            for name in members(tactus.Client) * 4:
                if name != "close":
                    self.attempt(client, name)
        for name in members(tactus.Client):
            self.attempt(client, name)
        # Most methods must also have been reached with arguments that they accept.
        every = {(kind, name) for kind in KINDS for name in members(kind)}
        self.assertGreater(len(self.worked & every), 0.7 * len(every), every - self.worked)

    def test_a_clients_arguments_are_checked_before_it_connects(self):
        for name in ("name", "password", "seat", "team", "spectate", "ready", "token", "record",
                     "timeout", "modules"):
            for junk in object(), "\0", -1, [None]:
                with self.subTest(name), self.assertRaises((tactus.UsageError, TypeError)):
                    tactus.Client(self.silent_address(), **{name: junk})

    def silent_address(self):
        own = socket.socket(socket.AF_INET, socket.SOCK_DGRAM)
        self.addCleanup(own.close)
        own.bind(("127.0.0.1", 0))
        return f"127.0.0.1:{own.getsockname()[1]}"

    def test_a_server_that_never_answers_raises(self):
        with self.assertRaises(tactus.NetworkError):
            tactus.Client(self.silent_address(), timeout=0.05, record="m.tacreplay")
        self.assertEqual(os.listdir(), [])
