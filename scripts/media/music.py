"""The shipped games' music. Each piece is a loop, and notes are MIDI numbers."""
from collections.abc import Callable
from functools import cache

from synth import (FLUTE, RATE, SAW, SQUARE, Sound, bell, burst, filtered, hertz, levelled, mix,
                   pluck, shaped, thump, tone)


class Loop:
    """What rings on past its end is heard at its start, so it repeats with no gap."""

    def __init__(self, beats: int, tempo: int) -> None:
        self.beat = 60 / tempo
        self.samples = [0.0] * int(beats * self.beat * RATE)

    def add(self, beat: float, sound: Sound, gain: float) -> None:
        start = int(beat * self.beat * RATE)
        for n, sample in enumerate(sound, start):
            self.samples[n % len(self.samples)] += gain * sample

    def play(self, beat: float, melody: str, instrument: Callable[[int, float], Sound],
             gain: float) -> None:
        """A melody is words such as 62:2, which is a note and its beats. Note 0 is a rest."""
        for word in melody.split():
            note, _, beats = word.partition(":")
            if int(note):
                self.add(beat, instrument(int(note), float(beats or 1) * self.beat), gain)
            beat += float(beats or 1)


@cache
def lute(note: int, seconds: float) -> Sound:
    return pluck(note, seconds + 0.7)


@cache
def flute(note: int, seconds: float) -> Sound:
    return shaped(tone(hertz(note), seconds + 0.08, FLUTE, vibrato=0.004), 3, 0.06, 0.16)


@cache
def chime(note: int, seconds: float) -> Sound:
    return bell(note, seconds + 1.5)


@cache
def drone(note: int, seconds: float) -> Sound:
    """Two tones that are slightly out of tune, and so beat slowly."""
    pair = (tone(hertz(note + detune), seconds + 1, SAW[:5]) for detune in (-0.05, 0.05))
    return shaped(mix(*pair), attack=1, release=1)


@cache
def bass(note: int, seconds: float) -> Sound:
    return shaped(filtered(tone(hertz(note), seconds, SAW), 900, 300), 0.25, 0.008, 0.04)


@cache
def lead(note: int, seconds: float) -> Sound:
    return shaped(tone(hertz(note), seconds + 0.1, SQUARE[:5]), 0.35, 0.008, 0.1)


def skirmish() -> Sound:
    """A lute and a flute, in three time and the Dorian mode on D."""
    loop = Loop(48, 100)
    chords = {"d": (50, 57, 65), "C": (48, 55, 64), "F": (53, 60, 69), "G": (43, 55, 62),
              "a": (45, 57, 64)}
    drum = thump(110, 60, 0.3)
    for bar, chord in enumerate("dCdaFCGdFCdaFGCd"):
        loop.play(3 * bar, "%d %d %d" % chords[chord], lute, 0.5)
        loop.add(3 * bar, drum, 0.5)
    loop.play(0, "74:2 76:0.5 77:0.5 76:2 72 74 69 74 72:2 69 72:2 77 76 74 72 71:1.5 69:0.5 71 "
                 "74:2 0 77:2 81 79 76 72 77:1.5 76:0.5 74 76:2 69 72 77 76 74:2 71 "
                 "72 74 76 74:2", flute, 0.42)
    return levelled(loop.samples, 0.7)


def zombies() -> Sound:
    """A drone, a heartbeat, and a few notes that never resolve."""
    loop = Loop(32, 66)
    loop.play(0, "45:8 46:8 41:8 44:8", drone, 0.16)
    loop.play(0, "52:8 53:8 48:8 52:8", drone, 0.08)
    heart = thump(85, 48, 0.22)
    for beat in range(0, 32, 2):
        loop.add(beat, heart, 0.7)
        loop.add(beat + 0.35, heart, 0.45)
    loop.play(1, "69 72 76:2 75:4 70 74 77:2 76:4 72 69 65:2 64:4 68 71 74:2 71:3", chime, 0.16)
    return levelled(loop.samples, 0.7)


def arena() -> Sound:
    """A drum machine and two synthesisers, in A minor."""
    loop = Loop(48, 132)
    kick, snare = thump(150, 45, 0.2), burst(0.09, 1800, 1200, 2, 1.2)
    for beat in range(48):
        root = (45, 45, 41, 43, 45, 45, 41, 43, 38, 41, 43, 40)[beat // 4]
        loop.add(beat, kick, 0.8)
        loop.play(beat, f"{root}:0.5 {root + 12 * (beat % 2)}:0.5", bass, 0.4)
        if beat % 2:
            loop.add(beat, snare, 0.3)
    loop.play(16, "69:1.5 72:1.5 76 74:1.5 72:1.5 71 69:1.5 72:1.5 77 74:1.5 71:1.5 67 "
                  "74:1.5 77:1.5 81 77:1.5 72:1.5 69 71:1.5 74:1.5 79 76:1.5 71:1.5 68", lead, 0.3)
    loop.play(0, "64:0.5 0 64:0.5 0:5 62:0.5 64:0.5 65:0.5 0 65:0.5 0:2 67:0.5 0 62:0.5", lead, 0.2)
    return levelled(loop.samples, 0.7)


PIECES = {"skirmish": skirmish, "zombies": zombies, "arena": arena}
