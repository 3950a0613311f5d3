#!/usr/bin/env python3
"""Check that each folder of shared/ includes only what it may.

usage: check_layers.py [SHARED_FOLDER]
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

LAYERS = "base world logic nav content sim kit replay net player platform games cli".split()

# The folder that implements each public header.
PUBLIC = {
    "base": "base", "fixed": "base", "world": "world", "space": "world", "command": "logic",
    "component": "logic", "planner": "logic",
    "nav": "nav", "content": "content", "sim": "sim", "kit": "kit",
    "replay": "replay", "lobby": "net", "room": "net", "net": "net",
    "udp": "platform", "host": "base", "pool": "platform", "disk": "platform",
}

# The one private header that a built-in component may include: Travel's interface to steering.
TRAVEL = ("kit/travel.c", "nav/travel.h")

# The operating system stops at platform/.
SYSTEM = re.compile(
    r"(sys|enet|netinet|arpa)/|(unistd|fcntl|dirent|time|signal|pthread|threads|poll|netdb|dlfcn"
    r"|locale)\.h")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+)[>"]')


def layer_of(path: str) -> str | None:
    parts = path.removeprefix("include/").split("/")
    layer = PUBLIC.get(parts[-1].removesuffix(".h")) if parts[0] == "tactus" else parts[0]
    return layer if layer in LAYERS else None


def objection(file: str, layer: str, bracket: str, included: str) -> str | None:
    if SYSTEM.match(included) and LAYERS.index(layer) < LAYERS.index("platform"):
        return "only platform/ and what follows it may touch the operating system"
    if bracket == "<" and not included.startswith("tactus/"):
        return None
    other = layer_of(included)
    if other is None:
        return "it belongs to no layer; write its path from shared/"
    if LAYERS.index(other) > LAYERS.index(layer):
        return f"{other} comes after {layer}"
    if bracket == '"' and file.startswith("include/"):
        return "a public header may include only public headers"
    if bracket == '"' and layer == "kit" and other != "kit" and (file, included) != TRAVEL:
        return "the built-in components may use only the public API"
    is_wide = included.startswith("base/wide") or included.endswith("_wide.h")
    if is_wide and not re.search(r"[/_]wide\.[ch]$", file):
        return "only files named *_wide.c are compiled for the vector unit"
    return None


def problems(shared: Path) -> Iterator[str]:
    for path in sorted(shared.rglob("*.[ch]")):
        file = path.relative_to(shared).as_posix()
        layer = layer_of(file)
        if layer is None:
            yield f"{path}: it belongs to no layer; add it to {Path(__file__).name}"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and (cause := objection(file, layer, match[1], match[2])):
                yield f"{path}:{number}: cannot include {match[2]}: {cause}"


if __name__ == "__main__":
    found = list(problems(Path(sys.argv[1] if len(sys.argv) > 1 else "shared")))
    sys.exit("\n".join(found) if found else 0)
