#!/usr/bin/env python3
"""Write cffi's declarations of the public API, and copy the package's files beside them.

The declarations come from every public header, through the C preprocessor. Meson runs this.

usage: build_package.py INCLUDE_FOLDER PACKAGE_FOLDER OUTPUT LIBRARY FILE... -- COMPILER...
"""
import importlib
import re
import shutil
import subprocess
import sys
from pathlib import Path

LINE_MARKER = re.compile(r'#(?:line)? \d+ "(.*)"')
INLINE = re.compile(r"\bstatic inline\b[^{]*")


def preprocess(include: Path, compiler: list[str]) -> str:
    """Returns the text of the public headers, without that of the system's headers."""
    names = sorted(header.name for header in (include / "tactus").glob("*.h"))
    source = "".join(f"#include <tactus/{name}>\n" for name in names)
    output = subprocess.run([*compiler, "-E", f"-I{include}", "-x", "c", "-"], input=source,
                            stdout=subprocess.PIPE, encoding="utf-8", check=True).stdout
    kept, is_public = [], False
    for line in output.splitlines():
        if marker := LINE_MARKER.match(line):
            folder, name = ["", *re.split(r"[/\\]+", marker[1])][-2:]
            is_public = folder == "tactus" and name in names
        elif is_public:
            kept.append(line)
    # cffi cannot parse the export marker.
    return re.sub(r"__attribute__\(\(.*?\)\)+|__declspec\(\w+\)", "", "\n".join(kept))


def without_inline_functions(text: str) -> str:
    while found := INLINE.search(text):
        end, depth = found.end() + 1, 1
        while depth:
            depth += {"{": 1, "}": -1}.get(text[end], 0)
            end += 1
        text = text[:found.start()] + text[end:]
    return text


def main(arguments: list[str]) -> None:
    split = arguments.index("--")
    include, package, output, library, *files = map(Path, arguments[:split])
    for file in files:
        copy = output.parent / file.resolve().relative_to(package.resolve())
        copy.parent.mkdir(exist_ok=True)
        shutil.copyfile(file, copy)

    # Imported by name, because cffi's type stubs are separate, and lack the mode that this uses.
    builder = importlib.import_module("cffi").FFI()
    builder.cdef(without_inline_functions(preprocess(include, arguments[split + 1:])))
    builder.set_source("tactus._declarations", None)
    output.unlink(missing_ok=True)
    builder.emit_python_code(str(output))
    with output.open("a", encoding="utf-8") as module:
        module.write(f"LIBRARY = {library.name!r}\n")


if __name__ == "__main__":
    main(sys.argv[1:])
