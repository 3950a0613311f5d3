#!/usr/bin/env python3
"""Write a C file that holds some games, each a folder. Meson runs this.

usage: embed_games.py OUTPUT ARRAY_NAME GAMES_FOLDER FILE...
"""
import json
import sys
from pathlib import Path


def main(output: str, array: str, folder: str, *files: str) -> None:
    lines = ['#include "games/games.h"']
    games: dict[str, list[str]] = {}
    for number, file in enumerate(files):
        game, *name = Path(file).resolve().relative_to(Path(folder).resolve()).parts
        data = Path(file).read_bytes()
        lines.append(f"static const uint8_t file{number}[] = {{{','.join(map(str, data))}}};")
        entry = f"{{{json.dumps('/'.join(name))}, {{file{number}, {len(data)}}}}}"
        games.setdefault(game, []).append(entry)

    table = []
    for number, (game, entries) in enumerate(games.items()):
        lines.append(f"static const tac_file game{number}[] = {{{', '.join(entries)}}};")
        table.append(f"{{{json.dumps(game)}, game{number}, {len(entries)}}}, ")
    lines.append(f"const tac_shipped_game {array}[] = {{{''.join(table)}{{0}}}};")
    Path(output).write_text("\n".join(lines) + "\n", encoding="utf-8")


if __name__ == "__main__":
    main(*sys.argv[1:])
