#!/usr/bin/env python3
"""Check that each folder of shared/ includes only what it may, that the programs use only the
public API, and that nothing touches the operating system outside shared/platform/.

usage: check_layers.py [SOURCE_FOLDER]
"""
import re
import sys
from collections.abc import Iterator
from pathlib import Path

# A file belongs to the longest of these paths that it lies under.
LAYERS = """
    base world collision logic nav
    content/xml content/maps content/expr content/loader content/looks content/environment content
    sim kit replay match tools env net platform games cli
""".split()

# The folder that implements each public header. content.h counts as the first folder of content/,
# because all of them use its types.
PUBLIC = {
    "base": "base", "fixed": "base", "world": "world", "space": "world", "command": "logic",
    "component": "logic", "planner": "logic", "input": "logic", "prediction": "logic",
    "log": "logic", "collision": "collision",
    "nav": "nav", "content": "content/xml", "sim": "sim", "kit": "kit",
    "reflect": "world", "view": "world", "events": "world", "report": "world", "match": "match",
    "script": "match", "timeline": "match", "tools": "tools", "map": "content/maps",
    "look": "content/looks", "sandbox": "tools", "predictor": "match", "dataset": "tools",
    "env": "env", "replay": "replay", "lobby": "net", "room": "net", "net": "net",
    "udp": "platform", "host": "base", "pool": "platform", "disk": "platform",
    "games": "platform",
}

# Within net/, each end may include the protocol and not the other end. Later layers may include
# only the protocol.
NET_PART = re.compile(r"net/(protocol|server|client)/")

# The programs, and the only private layers that they may include.
PROGRAMS = re.compile(r"client/|server/|shared/cli/")
PROGRAM_LAYERS = ("base", "platform", "games", "cli")

# The one private header that a built-in component may include: Travel's interface to steering.
TRAVEL = ("kit/travel.c", "nav/travel.h")

# The headers of C that read no clock, locale or system error, and the libraries that are portable.
PORTABLE = re.compile(
    r"(assert|float|inttypes|limits|math|std(align|arg|atomic|bool|def|int|io|lib)|string"
    r"|arm_neon|immintrin|expat|jansson|msgpack|sodium|xxhash|zlib|zstd|zstd_errors)\.h$|tactus/")
# Headers that only certain files may include, with a pattern of those files.
CONFINED = {
    r"SDL|fontconfig/|png\.h": r"client/window/sdl/",
    r"enet/|platform/udp_state\.h": r"shared/platform/(udp\w*|discovery)\.[ch]",
    r"platform/posix/": r"shared/platform/posix/",
    r"platform/(advert|library|sockets)\.h": r"shared/platform/",
}
SYSTEM_CODE = re.compile(r"shared/platform/posix/")
# What needs no system header: a system's path, a feature macro, or a file function of <stdio.h>.
SYSTEM_USE = re.compile(r'"/(bin|dev|etc|proc|tmp|usr)\b|define _\w+_SOURCE'
                        r"|(?<![\w.>])(fopen|freopen|remove|rename|system|tmpfile)\(")
INCLUDE = re.compile(r'\s*#\s*include\s*([<"])(.+)[>"]')


def layer_of(path: str) -> str | None:
    parts = path.removeprefix("include/").split("/")
    if parts[0] == "tactus":
        return PUBLIC.get(parts[-1].removesuffix(".h"))
    holders = [layer for layer in LAYERS if path.startswith(layer + "/")]
    return max(holders, key=len) if holders else None


def objection(file: str, layer: str, bracket: str, included: str) -> str | None:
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
    part = NET_PART.match(included)
    if part and part[1] != "protocol" and not file.startswith(part[0]):
        return f"only {part[0]} may include its own headers"
    is_wide = included.startswith("base/wide") or included.endswith("_wide.h")
    if is_wide and not re.search(r"[/_]wide\.[ch]$", file):
        return "only files named *_wide.c are compiled for the vector unit"
    return None


def problems(shared: Path) -> Iterator[str]:
    for path in sorted(shared.rglob("*.[ch]")):
        file = path.relative_to(shared).as_posix()
        layer = layer_of(file)
        if layer is None or (file.startswith("net/") and not NET_PART.match(file)):
            yield f"{path}: it belongs to no layer; add it to {Path(__file__).name}"
            continue
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
            match = INCLUDE.match(line)
            if match and (cause := objection(file, layer, match[1], match[2])):
                yield f"{path}:{number}: cannot include {match[2]}: {cause}"


def system_objection(file: str, line: str) -> str | None:
    match = INCLUDE.match(line)
    if match and match[1] == '"' and PROGRAMS.match(file):
        path = re.sub(r"^(\.\./)+(shared/)?", "", match[2])
        if layer_of(path) not in (None, *PROGRAM_LAYERS):
            return f"cannot include {match[2]}: a program may use only the public API"
    for header, files in CONFINED.items():
        if match and re.match(header, match[2]):
            allowed = re.match(files, file)
            return None if allowed else f"cannot include {match[2]}: it is only for {files}"
    if SYSTEM_CODE.match(file):
        return None
    if match and match[1] == "<" and not PORTABLE.match(match[2]):
        return f"cannot include {match[2]}: it is not known to be portable; use shared/platform/"
    use = SYSTEM_USE.search(line)
    return f"{use[0]} depends on the system; use shared/platform/" if use else None


def system_problems(root: Path) -> Iterator[str]:
    for folder in ("shared", "client", "server"):
        for path in sorted((root / folder).rglob("*.[ch]")):
            for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1):
                if cause := system_objection(path.relative_to(root).as_posix(), line):
                    yield f"{path}:{number}: {cause}"


if __name__ == "__main__":
    source = Path(sys.argv[1] if len(sys.argv) > 1 else ".")
    if not (source / "shared").is_dir():
        sys.exit(f"{source} has no shared/ folder")
    found = [*problems(source / "shared"), *system_problems(source)]
    sys.exit("\n".join(found) if found else 0)
