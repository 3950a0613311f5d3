#!/usr/bin/env python3
"""Write man pages and shell completion from the programs' own help. Meson runs this.

usage: write_manuals.py FOLDER VERSION TACTUS TACTUS_SERVER
"""
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path
from typing import Any

Help = dict[str, Any]

EXIT_STATUS = ("0 success; 1 the answer is no, such as a difference; 2 bad usage or bad input; "
               "3 a failure of the network or the disk, or a refused join.")
SUMMARIES = {
    "tactus": "play, watch, test and make deterministic multiplayer games",
    "tactus-server": "host a Tactus match and record it",
}


def walk(*words: str) -> Iterator[Help]:
    """The help of a command, and of all beneath it. One that this build lacks is left out."""
    done = subprocess.run([*words, "--help", "--json"], capture_output=True, check=len(words) == 1)
    if done.returncode:
        return
    page: Help = json.loads(done.stdout)
    yield page
    for command in page.get("commands", []):
        yield from walk(*words, command["name"])


def roff(text: str) -> str:
    escaped = text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")
    return "\n".join("\\&" + line for line in escaped.splitlines())


def man_section(page: Help) -> Iterator[str]:
    yield roff(page["about"])
    for entry in page.get("commands", []) + page.get("options", []):
        if entry["name"] not in ("--json", "--help"):
            yield f".TP\n\\fB{roff(entry['name'])}\\fR \\fI{roff(entry.get('value') or '')}\\fR"
            yield roff(entry["help"])
    if page.get("examples"):
        yield f".PP\n.EX\n{roff(page['examples'])}\n.EE"


def man_page(pages: list[Help], version: str) -> Iterator[str]:
    name = pages[0]["command"]
    yield f'.TH {roff(name.upper())} 1 "" "Tactus {version}" "User Commands"'
    yield f".SH NAME\n{name} \\- {SUMMARIES[name]}"
    operands = pages[0].get("operands", "COMMAND")
    yield f".SH SYNOPSIS\n\\fB{roff(name)}\\fR {roff(operands)} [options]"
    yield ".SH DESCRIPTION"
    yield from man_section(pages[0])
    yield ".PP\n" + roff("With --json, standard output is one JSON object per line, and the result "
                         "is the last. --help prints the options.")
    if pages[1:]:
        yield ".SH COMMANDS"
    for page in pages[1:]:
        yield f'.SS "{roff(page["command"] + " " + page.get("operands", "COMMAND"))}"'
        yield from man_section(page)
    yield f'.SH "EXIT STATUS"\n{EXIT_STATUS}'
    other = next(other for other in SUMMARIES if other != name)
    yield f'.SH "SEE ALSO"\n\\fB{roff(other)}\\fR(1), and the manual in share/doc/tactus.'


def choices(option: Help) -> list[str]:
    value = option["value"] or ""
    return [word for word in value.split("|") if word.islower()] if "|" in value else []


def completion_cases(pages: list[Help], games: str) -> Iterator[str]:
    """For either shell. It sets `offers` from `at`, the command so far, and `last`."""
    yield '    case "$at:$last" in'
    for page in pages:
        for option in page.get("options", []):
            if option["value"]:
                words = games if option["value"] == "GAME" else " ".join(choices(option))
                files = "files=no " if choices(option) or option["value"] in ("N", "TICK") else ""
                yield f'    "{page["command"]}:{option["name"]}") {files}offers="{words}" ;;'
        names = [entry["name"] for entry in page.get("commands", page.get("options", []))]
        if "commands" in page:
            yield f'    "{page["command"]}:"*) files=no offers="{" ".join(names)}" ;;'
        else:
            operands = games if "GAME" in page["operands"] else ""
            yield (f'    "{page["command"]}:"*) offers="{operands}"; '
                   f'[[ $now == -* ]] && offers="{" ".join(names)}" ;;')
    yield "    esac"


def find_command(pages: list[Help], words: str) -> Iterator[str]:
    known = "|".join(f'"{page["command"]}"' for page in pages)
    yield f'    for word in {words}; do'
    yield f'        case "$at $word" in {known}) at="$at $word" ;; esac'
    yield "    done"


def bash_completion(pages: list[Help], games: str) -> Iterator[str]:
    name = pages[0]["command"]
    function = "_" + name.replace("-", "_")
    yield f"{function}() {{"
    yield (f'    local at={name} now=${{COMP_WORDS[COMP_CWORD]}} '
           'last=${COMP_WORDS[COMP_CWORD - 1]} files=yes offers word')
    yield from find_command(pages, '"${COMP_WORDS[@]:1:COMP_CWORD-1}"')
    yield from completion_cases(pages, games)
    yield '    mapfile -t COMPREPLY < <(compgen -W "$offers" -- "$now"'
    yield '        [[ $files == no ]] || compgen -f -- "$now")'
    yield f"}}\ncomplete -o filenames -F {function} {name}"


def zsh_completion(pages: list[Help], games: str) -> Iterator[str]:
    yield "#compdef " + " ".join(SUMMARIES)
    yield "    local at=${words[1]:t} now=$PREFIX last=$words[CURRENT-1] files=yes offers word"
    yield from find_command(pages, '"${(@)words[2,CURRENT-1]}"')
    yield from completion_cases(pages, games)
    yield "    compadd -- ${=offers}\n    [[ $files == no ]] || _files"


def main(folder: str, version: str, *programs: str) -> None:
    shipped = Path(__file__).resolve().parents[1].glob("shared/games/*/game.xml")
    games = " ".join(sorted(game.parent.name for game in shipped))
    manuals = [list(walk(str(Path(program).resolve()))) for program in programs]
    files = {"_tactus": zsh_completion(sum(manuals, []), games)}
    for pages in manuals:
        files[pages[0]["command"] + ".1"] = man_page(pages, version)
        files[pages[0]["command"] + ".bash"] = bash_completion(pages, games)
    for name, lines in files.items():
        (Path(folder) / name).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
