"""Making sounds from oscillators, noise and filters. Times are in seconds."""
import math
import random

RATE = 22050
Sound = list[float]

SINE = (1.0,)
SAW = tuple(1 / n for n in range(1, 9))
SQUARE = (1.0, 0.0, 1 / 3, 0.0, 1 / 5, 0.0, 1 / 7)
FLUTE = (1.0, 0.3, 0.12, 0.04)
BRASS = (1.0, 0.8, 0.6, 0.4, 0.25, 0.15, 0.08)


def hertz(note: float) -> float:
    """The frequency of a MIDI note, where 69 is the A of 440 Hz."""
    return 440 * math.pow(2, (note - 69) / 12)


def tone(start: float, seconds: float, harmonics: tuple[float, ...] = SINE, end: float = 0,
         vibrato: float = 0) -> Sound:
    """It glides from the frequency `start` to `end`, if that is given."""
    count, phase, phases = int(seconds * RATE), 0.0, []
    for n in range(count):
        frequency = start * math.pow((end or start) / start, n / count)
        phase += math.tau * frequency / RATE * (1 + vibrato * math.sin(math.tau * 5.5 * n / RATE))
        phases.append(phase)
    return mix(*(scaled([math.sin(k * p) for p in phases], level)
                 for k, level in enumerate(harmonics, 1)
                 if level and k * max(start, end) < RATE / 2))


def noise(seconds: float, seed: int = 1) -> Sound:
    source = random.Random(seed)
    return [2 * source.random() - 1 for _ in range(int(seconds * RATE))]


def filtered(sound: Sound, start: float, end: float = 0, band: float = 0) -> Sound:
    """A low-pass filter, or one that passes a band of that sharpness, gliding as a tone does."""
    damping, first, second, out = 1 / (band or 0.707), 0.0, 0.0, []
    for n, sample in enumerate(sound):
        g = math.tan(math.pi * start * math.pow((end or start) / start, n / len(sound)) / RATE)
        middle = (first + g * (sample - second)) / (1 + g * (g + damping))
        low = second + g * middle
        first, second = 2 * middle - first, 2 * low - second
        out.append(middle * damping if band else low)
    return out


def shaped(sound: Sound, decay: float = 1e9, attack: float = 0.002, release: float = 0.02) -> Sound:
    """It rises for `attack`, falls to 1/e in each `decay`, and dies away in the last `release`."""
    return [sample * math.exp(-n / RATE / decay) * min(n / RATE / attack, 1)
            * min((len(sound) - n) / RATE / release, 1) for n, sample in enumerate(sound)]


def scaled(sound: Sound, gain: float) -> Sound:
    return [sample * gain for sample in sound]


def delayed(sound: Sound, seconds: float) -> Sound:
    return [0.0] * int(seconds * RATE) + sound


def mix(*sounds: Sound) -> Sound:
    total = [0.0] * max(map(len, sounds))
    for sound in sounds:
        total[:len(sound)] = [a + b for a, b in zip(total, sound)]
    return total


def levelled(sound: Sound, peak: float = 0.8) -> Sound:
    return scaled(sound, peak / max(abs(sample) for sample in sound))


def ring(seconds: float, decay: float, *partials: float) -> Sound:
    """Something struck. Each partial is quieter and shorter than the one before."""
    return mix(*(scaled(shaped(tone(frequency, seconds), decay / (1 + n / 2)), 1 / (1 + n))
                 for n, frequency in enumerate(partials)))


def bell(note: float, seconds: float) -> Sound:
    return ring(seconds, seconds / 4, *(hertz(note) * k for k in (1, 2, 3.01, 4.2)))


def pluck(note: float, seconds: float) -> Sound:
    return ring(seconds, seconds / 3, *(hertz(note) * k for k in range(1, 7)))


def thump(start: float, end: float, seconds: float) -> Sound:
    return shaped(tone(start, seconds, end=end), seconds / 3.5)


def burst(seconds: float, start: float, end: float, seed: int = 1, band: float = 0) -> Sound:
    """Noise that dies away as its filter glides."""
    return levelled(shaped(filtered(noise(seconds, seed), start, end, band), seconds / 4.5), 1)
