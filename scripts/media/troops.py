"""The sprites of skirmish's units. Each faces right, and has a shape that no other kind has.

Frame 0 stands, 1-4 walk, 5 winds up and 6 strikes.
"""
import math
from collections.abc import Callable
from typing import NamedTuple

from raster import Colour, Image, shade, sheet

OUTLINE, SHADOW = 0x14121aff, 0x00000048
# The greys J and j take the seat's colour.
INKS = {
    "J": 0xffffffff, "j": 0xb0b0b0ff, "S": 0xf2c9a0ff, "s": 0xcf9a70ff, "k": 0x1c1820ff,
    "h": 0x5a3a22ff, "B": 0xa8763cff, "b": 0x7a5230ff, "L": 0xecd098ff, "Y": 0xffd84cff,
    "y": 0xd0a030ff, "M": 0xe4e8f0ff, "m": 0x9aa2b0ff, "n": 0x5c6270ff, "W": 0xfff8e0ff,
    "G": 0x8ce060ff, "g": 0x4c9c3cff, "R": 0xe0582cff, "F": 0x3c2c28ff, "f": 0x64483aff,
}


class Pose(NamedTuple):
    stride: int = 0  # how far the near foot is ahead
    swing: int = 0   # -1 winds up, and 1 strikes


POSES = [Pose(), Pose(2), Pose(1), Pose(-2), Pose(-1), Pose(swing=-1), Pose(swing=1)]


def oval(image: Image, x: float, y: float, across: float, down: float, colour: Colour) -> None:
    for px, py in image.places():
        if math.hypot((px - x) / across, (py - y) / down) < 1:
            image.put(px, py, colour)


def on_foot(pose: Pose, head: str) -> Image:
    """A figure whose chest is at (10, 15). Its head is 7 wide, and ends on row 12."""
    image = Image(22, 24)
    for hip, ahead, ink in ((11, -pose.stride, "F"), (8, pose.stride, "h")):
        image.line((hip, 18), (hip + ahead, 21), INKS[ink], 2)
    image.stamp(7, 13, "jJJJJJJ jJJJJJJ jJJJJJJ jJJJJJJ jJJJJJj .jjjjj.", INKS)
    return image.stamp(7, 13 - len(head.split()), head, INKS)


def worker(pose: Pose) -> Image:
    image = on_foot(pose, "..sSSk. ..sSSS. ...sS..")
    image.stamp(5, 7, "....YYY ...YYYYy YYYYYYYYYyy", INKS)
    tip = {0: (17, 12), -1: (15, 6), 1: (19, 16)}[pose.swing]
    image.line((13, 16), tip, INKS["B"])
    return image.stamp(tip[0] - 1, tip[1] - 1, "mm .mm ..m", INKS)


def spearman(pose: Pose) -> Image:
    image = on_foot(pose, "...M... ..MMm.. .MMMMm. .mSSk.. .mSSS.. ..mm...")
    if pose.swing:
        x = 17 + pose.swing
        image.line((x - 15, 13), (x, 13), INKS["L"])
        image.stamp(x, 12, "M MMM M", INKS)
    else:
        image.line((16, 5), (16, 21), INKS["L"])
        image.stamp(15, 1, ".M. .M. MMM MMM", INKS)
    return image.stamp(9, 14, "MMMMMM MJJJJM MJJJJM MJJJJM .MJJM. .MJJM. ..MM..", INKS)


def bow(image: Image, x: int, y: int, half: int, pose: Pose) -> None:
    for end in (-half, half):
        image.line((x, y + end), (x - 3 * (pose.swing < 0), y), INKS["W"])
    for down in range(-half, half + 1):
        bend = round(3.4 * (1 - (down / half) ** 2))
        image.line((x + bend, y + down), (x + bend, y + down), INKS["Y"], 2)


def archer(pose: Pose) -> Image:
    image = on_foot(pose, "G...... GGG.... .GGGG.. .gGGGG. .gGSkG. .gGSS.. ggGGG..")
    bow(image, 15, 13, 8, pose)
    image.line((12, 14), (17, 14), INKS["S"])
    return image


def crossbowman(pose: Pose) -> Image:
    image = on_foot(pose, ".nSSk.. .nSSS.. ..nn...")
    image.stamp(5, 7, "...nmmmn ..nnmmmnn nnnnnnnnnnn", INKS)
    image.stamp(2, 10, "WWWW " + "WJJW " * 9 + "WWWW", INKS)
    x = 18 - (pose.swing > 0)
    image.line((x - 8, 14), (x + 2, 14), INKS["B"], 1, 2)
    return image.stamp(x - 2, 11, "MM .MM ..M ..M ..M ..M .MM MM", INKS)


def axe(image: Image, hand: tuple[int, int], head: tuple[int, int], way: int = 1) -> None:
    image.line(hand, head, INKS["B"])
    blade = "...M mMMM mMMM mMMM ...M" if way > 0 else "M... MMMm MMMm MMMm M..."
    image.stamp(head[0] - 3 * (way < 0), head[1] - 2, blade, INKS)


def axeman(pose: Pose) -> Image:
    image = on_foot(pose, "W.....W W.....W WWnnnWW .nnnnn. ..SSk.. ..RSS.. ..RRR..")
    axe(image, (14, 17), {0: (17, 10), -1: (15, 4), 1: (17, 16)}[pose.swing])
    oval(image, 8, 16, 4.3, 4.3, INKS["b"])
    oval(image, 8, 16, 3.2, 3.2, INKS["J"])
    return image.stamp(8, 16, "M", INKS)


def slinger(pose: Pose) -> Image:
    image = on_foot(pose, "..kkk.. JJJJJJ. JkSSk.. ..SSS.. ...S...")
    image.stamp(10, 13, "SSSS .SSS ..SS", INKS).line((13, 13), (15, 7), INKS["S"])
    for step in range(40):
        turn = step * math.pi / 20
        image.put(round(13 + 6 * math.cos(turn)), round(4 + 2.2 * math.sin(turn)), INKS["W"])
    return image.stamp(12 + 6 * (pose.swing or -1), 3, "mm mm", INKS)


def berserker(pose: Pose) -> Image:
    image = on_foot(pose, "R.R.R.. RRRRRR. RRRRRRR RRSSkR. RRSSS.. .RRRR.. ..RR...")
    image.stamp(5, 13, "SS.......SS SS.......SS", INKS)
    axe(image, (15, 13), (17, 6 + 8 * (pose.swing > 0)))
    axe(image, (5, 13), (4, 6 + 6 * (pose.swing < 0)), -1)
    return image


def mounted(pose: Pose, coat: Colour, head: str) -> Image:
    """A horse with a rider, whose chest is at (14, 12)."""
    image = Image(32, 28)
    for hip, way in ((8, 1), (10, -1), (19, -1), (21, 1)):
        image.line((hip, 20), (hip + way * pose.stride, 25), shade(coat, -30 + 12 * way), 2)
    image.line((6, 16), (3, 21), INKS["F"], 2)
    oval(image, 15, 18, 9.2, 3.9, coat)
    image.line((20, 15), (23, 10), coat, 4, 3)
    image.line((24, 10), (27, 12), coat, 3, 3)
    image.line((19, 14), (23, 8), INKS["F"], 1, 2)
    image.stamp(11, 10, ".jJJJJ " * 5 + "JJJhhJJJ JJJhhJJJ jJJhhJJj .jjFFFj", INKS)
    return image.stamp(11, 10 - len(head.split()), head, INKS).stamp(26, 11, "k", INKS)


def cavalry(pose: Pose) -> Image:
    image = mounted(pose, INKS["B"], "...M... ..MMm.. .MMMMm. .mSSk.. ..SSS..")
    image.line((17, 11), {0: (20, 3), -1: (17, 1), 1: (27, 6)}[pose.swing], INKS["M"])
    return image


def knight(pose: Pose) -> Image:
    image = mounted(pose, INKS["m"], "YYY.... Y.YY... .MMMMm. .MMMMm. .MMkkk. .MMMMm. .mMMmm.")
    image.stamp(6, 15, "J" * 18 + " " + ("J" * 18 + " ") * 5 + "j" * 18 + " " + "YY." * 6, INKS)
    image.stamp(11, 10, "MMMMMMm MMMMMMm .MMMMm .mMMmm .mMMm ..MMm ..MMm ..mmmm", INKS)
    image.line((8, 14), (30, 13 + pose.swing) if pose.swing else (30, 3), INKS["W"])
    return image


def outrider(pose: Pose) -> Image:
    image = mounted(pose, 0xf0e4c8ff, "..R.... ..RR... ..RRR.. .FFFFF. ..SSk.. ..SSS..")
    bow(image, 18, 7, 6, pose)
    return image


def wheel(image: Image, x: int, y: int, pose: Pose) -> None:
    oval(image, x, y, 3.2, 3.2, INKS["F"])
    image.stamp(x - 1, y - 1, "L.L .L L.L" if pose.stride % 2 else ".L LLL .L", INKS)


def catapult(pose: Pose) -> Image:
    image = Image(32, 28)
    cup = {0: (4, 7), -1: (3, 13), 1: (19, 3)}[pose.swing]
    for foot in (14, 26):
        image.line((21, 8), (foot, 18), INKS["B"], 2)
    image.line((17, 18), cup, INKS["L"], 2, 2)
    if pose.swing <= 0:
        oval(image, cup[0] + 1, cup[1] - 2, 2.8, 2.8, INKS["m"])
    image.line((4, 17), (27, 17), INKS["J"], 1, 5)
    image.stamp(19, 6, "JJJJJ JJJJJ jjjjj", INKS)
    for x in (8, 23):
        wheel(image, x, 23, pose)
    return image


def ram(pose: Pose) -> Image:
    image = Image(32, 28)
    x = 25 + 2 * pose.swing
    image.line((x - 22, 18), (x, 18), INKS["B"], 1, 3)
    image.stamp(x, 17, "mmM mMMM mMMM mMMM mmm", INKS)
    for row in range(9):
        image.line((10 - row * 2 // 3, 9 + row), (18 + row * 2 // 3, 9 + row),
                   INKS["j" if row % 3 == 2 else "J"])
    image.line((5, 21), (23, 21), INKS["b"], 1, 2)
    for x in (7, 14, 21):
        wheel(image, x, 23, pose)
    return image


def mammoth(pose: Pose) -> Image:
    image = Image(38, 32)
    for hip, way in ((10, -1), (21, 1), (6, 1), (18, -1)):
        image.line((hip, 22), (hip + way * pose.stride, 29), shade(INKS["f"], -14), 4)
    lift = 2 * pose.swing
    oval(image, 15, 16, 12, 9, INKS["f"])
    oval(image, 25, 12 - lift, 6.2, 7.5, shade(INKS["f"], 20))
    image.line((28, 14 - lift), (29, 25 - 3 * lift), shade(INKS["f"], 20), 3)
    oval(image, 22, 12 - lift, 2.4, 4, INKS["F"])
    tusk = "..........W ..........W .........WW WW.......WW .WWW...WWW ...WWWWW"
    image.stamp(26, 13 - lift, tusk, INKS)
    blanket = "...JJJJJJJ .JJJJJJJJJJ " + "JJJJJJJJJJJ " * 9 + "jjjjjjjjjjj Y.Y.Y.Y.Y.Y"
    image.stamp(8, 7, blanket, INKS)
    return image.stamp(28, 10 - lift, "k", INKS)


KINDS: dict[str, list[Callable[[Pose], Image]]] = {
    "foot": [worker, spearman, archer, crossbowman, axeman, slinger, berserker],
    "mounted": [cavalry, knight, outrider, catapult, ram],
    "mammoth": [mammoth],
}


def finished(figure: Image) -> Image:
    width, height = figure.width, figure.height
    ground = Image(width, height)
    oval(ground, width / 2 - 1, height - 2.5, width * 0.34, 2.2, SHADOW)
    return ground.paste(0, 0, figure.outlined(OUTLINE))


def pictures() -> dict[str, Image]:
    """Each sheet, with a row for each kind of unit, and its mask."""
    made = {}
    for name, kinds in KINDS.items():
        whole = made[name] = sheet([finished(draw(pose)) for draw in kinds for pose in POSES],
                                   len(POSES))
        mask = made[f"{name}-mask"] = Image(whole.width, whole.height)
        for x, y in whole.places():
            mask.put(x, y, 0xffffffff * (whole.get(x, y) in (INKS["J"], INKS["j"])))
    return made
