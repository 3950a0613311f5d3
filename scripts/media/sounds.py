"""The shipped games' sound effects."""
from collections.abc import Callable
from functools import partial

from synth import (BRASS, SAW, SQUARE, Sound, bell, burst, delayed, filtered, hertz, levelled, mix,
                   noise, pluck, ring, scaled, shaped, thump, tone)


def gunshot(seconds: float, brightness: float, pitch: float) -> Sound:
    return levelled(mix(burst(seconds, brightness, brightness / 12),
                        scaled(thump(pitch, pitch / 4, seconds * 0.6), 0.7)))


def explosion(seconds: float) -> Sound:
    return levelled(mix(burst(seconds, 2200, 120, 3), scaled(thump(95, 35, seconds * 0.7), 0.8)))


def whoosh(seconds: float, start: float, end: float, seed: int) -> Sound:
    return levelled(shaped(filtered(noise(seconds, seed), start, end, 3), seconds / 2,
                           seconds / 4, seconds / 2))


def knock(pitch: float) -> Sound:
    return levelled(mix(ring(0.12, 0.025, pitch, pitch * 2.3, pitch * 3.9),
                        scaled(burst(0.04, 3500, 1500), 0.6)))


def flick(seed: int) -> Sound:
    """A card that slides and then lands."""
    return levelled(mix(scaled(whoosh(0.06, 2500, 5000, seed), 0.5),
                        delayed(burst(0.04, 4200, 1400, seed), 0.03)))


def blow(pitch: float, seed: int) -> Sound:
    return levelled(mix(thump(pitch, pitch / 3, 0.13), burst(0.1, 2000, 500, seed)))


def clash(pitch: float) -> Sound:
    return levelled(mix(ring(0.25, 0.06, *(pitch * k for k in (1, 1.47, 2.09, 2.56, 3.4))),
                        burst(0.05, 5000, 3000, int(pitch), 1), thump(220, 110, 0.06)))


def voice(start: float, end: float, seconds: float, vowel: float) -> Sound:
    """A rough buzz through two formants, which close as it ends."""
    buzz = tone(start, seconds, tuple(1 / n for n in range(1, 24)), end, 0.04)
    rough = [b * (1 + 3 * n) for b, n in zip(buzz, filtered(noise(seconds), 250))]
    return levelled(shaped(mix(filtered(rough, vowel, vowel * 0.65, 4),
                               scaled(filtered(rough, vowel * 2, vowel * 1.5, 5), 0.7)),
                           seconds, 0.04, seconds / 2))


def tune(play: Callable[[float, float], Sound], step: float, last: float, *notes: int) -> Sound:
    """Notes that begin a `step` apart. The last one lasts for `last`."""
    return levelled(mix(*(
        delayed(play(note, last if n == len(notes) - 1 else min(3 * step, last)), n * step)
        for n, note in enumerate(notes))))


def horn(note: float, seconds: float) -> Sound:
    return shaped(tone(hertz(note), seconds, BRASS, vibrato=0.004), seconds / 2, 0.03, seconds / 3)


def beep(note: float, seconds: float) -> Sound:
    return shaped(tone(hertz(note), seconds, SQUARE), seconds / 3)


def zap(start: float, end: float, seconds: float) -> Sound:
    return levelled(mix(shaped(tone(start, seconds, SAW, end), seconds / 4),
                        scaled(burst(seconds / 2, 5000, 900), 0.8)))


EFFECTS: dict[str, dict[str, Callable[[], Sound]]] = {
    "skirmish": {
        "clash-1": partial(clash, 1250),
        "clash-2": partial(clash, 1580),
        "blow": partial(blow, 230, 2),
        "arrow": partial(whoosh, 0.2, 3200, 1400, 4),
        "catapult": lambda: levelled(mix(knock(130), delayed(whoosh(0.35, 500, 900, 5), 0.04))),
        "impact": partial(explosion, 0.55),
        "fall": partial(voice, 165, 105, 0.3, 680),
        "collapse": lambda: levelled(mix(
            explosion(1.1), *(delayed(scaled(knock(150 + 47 * n), 0.4), 0.11 * n)
                              for n in range(5)))),
        "chop": partial(knock, 420),
        "pick": lambda: levelled(mix(ring(0.16, 0.035, 2100, 3300, 4700), knock(700))),
        "move": partial(tune, pluck, 0.05, 0.15, 62, 69),
        "attack": lambda: levelled(mix(thump(150, 70, 0.2), tune(horn, 0.07, 0.16, 57, 62))),
        "build": lambda: mix(knock(330), delayed(knock(370), 0.12)),
        "done": partial(tune, pluck, 0.09, 0.6, 62, 66, 69, 74),
        "trained": partial(tune, bell, 0.08, 0.4, 74, 81),
        "alarm": partial(tune, horn, 0.2, 0.7, 57, 62),
        "fanfare": partial(tune, horn, 0.14, 0.9, 62, 66, 69, 74),
    },
    "zombies": {
        "rifle": partial(gunshot, 0.28, 7000, 170),
        "hit": partial(blow, 170, 6),
        "snarl-1": partial(voice, 105, 72, 0.45, 620),
        "snarl-2": partial(voice, 84, 118, 0.35, 520),
        "hurt": partial(voice, 200, 150, 0.16, 750),
        "kill": lambda: levelled(mix(voice(95, 48, 0.5, 480), delayed(blow(110, 7), 0.25))),
        "fallen": partial(tune, bell, 0.2, 0.9, 64, 60, 57),
        "wave": lambda: levelled(mix(voice(62, 78, 1.3, 420), delayed(voice(93, 70, 1, 560), 0.3))),
        "supplies": partial(tune, bell, 0.09, 0.5, 72, 76, 81),
        "order": partial(tune, beep, 0.04, 0.06, 76, 81),
        "fire": lambda: levelled(mix(ring(0.12, 0.03, 2900, 4100), whoosh(0.7, 1400, 300, 13))),
        "beaten": partial(tune, horn, 0.13, 0.6, 57, 64, 69),
    },
    "arena": {
        "pistol": partial(zap, 900, 170, 0.15),
        "shotgun": partial(gunshot, 0.38, 5500, 140),
        "railgun": lambda: levelled(mix(zap(2600, 140, 0.5), scaled(ring(0.5, 0.2, 1760), 0.2))),
        "rocket": lambda: levelled(mix(thump(130, 50, 0.2), whoosh(0.45, 500, 1700, 8))),
        "grenade": lambda: levelled(mix(thump(330, 110, 0.16), scaled(knock(260), 0.5))),
        "explosion": partial(explosion, 0.9),
        "ricochet": partial(knock, 1100),
        "hurt": partial(blow, 280, 9),
        "dash": partial(whoosh, 0.22, 700, 2600, 10),
        "pickup": partial(tune, beep, 0.05, 0.18, 69, 76, 81),
        "death": lambda: levelled(mix(zap(520, 55, 0.55), explosion(0.5))),
        "ready": partial(tune, beep, 0.22, 0.2, 69, 69),
        "fight": partial(tune, beep, 0.08, 0.45, 76, 81),
        "won": partial(tune, beep, 0.1, 0.5, 69, 72, 76, 81),
    },
    "cards": {
        "deal": lambda: levelled(mix(*(delayed(flick(n), 0.085 * n) for n in range(10)))),
        "play": lambda: levelled(mix(flick(11), delayed(thump(190, 90, 0.07), 0.03))),
        "draw": partial(whoosh, 0.17, 1800, 4200, 12),
        "turn": partial(tune, bell, 0.07, 0.3, 79, 84),
        "won": partial(tune, pluck, 0.1, 0.6, 67, 72, 76, 79, 84),
    },
}

EXAMPLES: dict[str, Callable[[], Sound]] = {
    "boom": partial(explosion, 0.5),
    "click": partial(knock, 900),
    "chime": partial(tune, bell, 0.09, 0.4, 72, 79),
    "theme": partial(tune, pluck, 0.25, 0.25, 57, 64, 69, 64, 55, 62, 67, 62),
}
