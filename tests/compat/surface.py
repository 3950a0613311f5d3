#!/usr/bin/env python3
"""Prints what scripts and games can rely on, a fact to a line: options, XML and the keys of JSON.

usage: surface.py TACTUS TACTUS_SERVER RELEASE_FOLDER
"""
import json
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

XS = "{http://www.w3.org/2001/XMLSchema}"
GAME = Path(__file__).resolve().parent / "game"
COMMANDS = [
    "check {game}",
    "check {game}/match.txt",
    "run {game} --commands {game}/match.txt",
    "plan {game} --goap chores --goal lit",
    "map info {game}/pen.map",
    "map path {game}/pen.map --scen {game}/pen.scen",
    "replay info {replay}",
    "replay dump {replay}",
    "replay commands {replay}",
    "replay events {replay}",
    "replay stats {replay}",
    "replay trace {replay} --entity keeper",
    "replay why {replay} --entity keeper --tick 5",
    "replay verify {replay}",
    "replay verify {replay} --game {game}",
    "replay diff {replay} {release}/zombies.tacreplay",
    "replay cut {replay} --to 5 -o cut.tacreplay",
]
# Beneath these, the keys are a game's own names.
OPEN = {"components", "world", "arguments"}


def lines_of(*words: str, cwd: str | None = None) -> list[Any]:
    done = subprocess.run([*words, "--json"], capture_output=True, check=False, cwd=cwd)
    return [json.loads(line) for line in done.stdout.splitlines()]


def options(*words: str) -> Iterator[str]:
    for page in lines_of(*words, "--help"):
        for command in page.get("commands", []):
            yield from options(*words, command["name"])
        for option in page.get("options", []):
            value = option["value"] or ""
            for choice in value.split("|") if value.islower() else ["VALUE" if value else ""]:
                yield f"option {page['command']} {option['name']} {choice}".rstrip()


def elements(tactus: str) -> Iterator[str]:
    schema = ElementTree.fromstring(lines_of(tactus, "schema")[0]["schema"])
    for kind in schema.iter(XS + "complexType"):
        tag = kind.attrib["name"].rpartition("-")[0]
        for child in kind.iter(XS + "element"):
            yield f"xml {tag} <{child.attrib['name']}>"
        for attribute in kind.iter(XS + "attribute"):
            yield f"xml {tag} {attribute.attrib['name']}="


def keys(value: Any, path: str) -> Iterator[str]:
    for item in value if isinstance(value, list) else []:
        yield from keys(item, path + "[]")
    for key in value if isinstance(value, dict) else {}:
        yield f"{path}.{key}"
        if key not in OPEN:
            yield from keys(value[key], f"{path}.{key}")


def printed_keys(name: str, lines: list[Any]) -> Iterator[str]:
    if not lines:
        sys.exit(f"{name} printed nothing")
    for line in lines:
        yield from keys(line, f"json {name} {line.get('event', '')}")


def served_keys(tactus: str, server: str, folder: str) -> Iterator[str]:
    with subprocess.Popen([server, str(GAME), "--bind", "127.0.0.1", "--port", "0", "--ticks",
                           "100", "--fog-lockstep",
                           "--speed", "max", "--json"], cwd=folder, stdout=subprocess.PIPE) as host:
        assert host.stdout
        listening = json.loads(host.stdout.readline())
        address = f"127.0.0.1:{listening['port']}"
        yield from printed_keys("status", lines_of(tactus, "status", address))
        yield from printed_keys("bot", lines_of(tactus, "bot", address, "--sync", "lockstep",
                                                "--corrupt", "10"))
        yield from printed_keys("server", [listening, *map(json.loads, host.stdout)])


def main(tactus: str, server: str, release: str) -> None:
    facts = {*options(tactus), *options(server), *elements(tactus)}
    with tempfile.TemporaryDirectory() as folder:
        for command in COMMANDS:
            words = [word.format(game=GAME, release=release, replay=f"{release}/game.tacreplay")
                     for word in command.split()]
            facts.update(printed_keys(command.split(" {")[0], lines_of(tactus, *words, cwd=folder)))
        facts.update(served_keys(tactus, server, folder))
    print("\n".join(sorted(facts)))


if __name__ == "__main__":
    main(*(str(Path(word).resolve()) for word in sys.argv[1:]))
