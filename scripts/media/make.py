#!/usr/bin/env python3
"""Make the shipped games' pictures and sounds, and the manual's. The results are committed.

usage: scripts/media/make.py [pictures] [sounds] [music]      (default: all three)
"""
import sys
from pathlib import Path

import deck
import figures
import music
import sounds
import town
import troops
import vorbis
from raster import Image
from synth import RATE

ROOT = Path(__file__).resolve().parents[2]
GAMES = ROOT / "shared" / "games"
EXAMPLES = ROOT / "docs" / "examples" / "media"


def save(path: Path, data: bytes) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(data)
    print(f"{len(data):7} {path.relative_to(ROOT)}")


def make_pictures() -> None:
    survivor, mask = figures.survivor()
    pictures: dict[Path, Image] = {
        GAMES / "zombies/pictures/survivor.png": survivor,
        GAMES / "zombies/pictures/survivor-mask.png": mask,
        GAMES / "zombies/pictures/zombie.png": figures.zombie(),
        GAMES / "zombies/pictures/runner.png": figures.recoloured_zombie(0xe6dccaff, 0xd8402cff),
        GAMES / "zombies/pictures/spitter.png": figures.recoloured_zombie(0xe4f03cff, 0x38b048ff),
        GAMES / "zombies/pictures/smasher.png": figures.recoloured_zombie(0xa8a0c8ff, 0x60504cff),
        GAMES / "zombies/pictures/crate.png": figures.ammunition_crate(),
        GAMES / "zombies/pictures/flag.png": figures.flag(),
        GAMES / "zombies/pictures/supplies.png": figures.supplies(),
        GAMES / "zombies/pictures/town.png": town.tileset(),
        GAMES / "arena/pictures/puff.png": figures.puff(),
        GAMES / "arena/pictures/storm.png": figures.storm(),
        GAMES / "cards/pictures/cards.png": deck.cards(),
        GAMES / "cards/pictures/suits.png": deck.suits(),
        EXAMPLES / "guard.png": survivor,
        EXAMPLES / "guard-mask.png": mask,
        EXAMPLES / "crate.png": figures.crate(),
    }
    for name, image in troops.pictures().items():
        pictures[GAMES / f"skirmish/pictures/{name}.png"] = image
    for path, image in pictures.items():
        save(path, image.png())
    path = GAMES / "zombies/town.tmx"
    save(path, town.dressed(path.read_text(encoding="utf-8")).encode())


def make_sounds() -> None:
    for game, effects in sounds.EFFECTS.items():
        for name, make in effects.items():
            save(GAMES / game / "sounds" / f"{name}.ogg", vorbis.encode(make(), RATE, 512, 24))
    for name, make in sounds.EXAMPLES.items():
        save(EXAMPLES / f"{name}.ogg", vorbis.encode(make(), RATE, 512, 19))


def make_music() -> None:
    for game, make in music.PIECES.items():
        save(GAMES / game / "sounds" / "music.ogg",
             vorbis.encode(make(), RATE, 1024, 29, loops=True))


def main() -> None:
    jobs = {"pictures": make_pictures, "sounds": make_sounds, "music": make_music}
    if set(sys.argv[1:]) - set(jobs):
        sys.exit(__doc__)
    for name in sys.argv[1:] or jobs:
        jobs[name]()


if __name__ == "__main__":
    main()
