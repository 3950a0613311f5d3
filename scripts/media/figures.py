"""The sprites of zombies and of arena. A figure faces right, and stands on row 21 of its frame."""
import math

from raster import Colour, Image, shade, sheet

WIDTH, HEIGHT = 32, 24
OUTLINE, SHADOW = 0x14121aff, 0x00000055
# The greys J and j take the seat's colour.
INKS = {
    "J": 0xffffffff, "j": 0xb0b0b0ff, "S": 0xf2c9a0ff, "s": 0xcf9a70ff, "h": 0x5a3a22ff,
    "k": 0x1c1820ff, "B": 0x9a7a48ff, "b": 0x6e5430ff, "T": 0x3e4c6aff, "G": 0x9cc06cff,
    "g": 0x6c9450ff, "R": 0xff4a38ff, "r": 0x8c1c1cff, "P": 0x7c6890ff, "p": 0x584868ff,
    "W": 0xfff8e0ff, "Y": 0xffd040ff, "O": 0xff8a28ff, "M": 0xaab0bcff, "m": 0x6a707cff,
    "C": 0xe8e8e0ff, "c": 0xb4b4b0ff, "E": 0x1f9d6bff,
}
# For each frame of a walk: how far the near foot is ahead, how high it is, and how the body sinks.
STRIDE = [(3, 0, 1), (1, 0, 0), (-1, 0, 0), (-3, 0, 1), (-1, 2, 0), (2, 1, 0)]


def legs(image: Image, step: int | None, cloth: Colour, shoe: Colour) -> None:
    """The far leg is half a stride behind. With no `step`, the figure stands."""
    for is_near in (False, True):
        ahead, lift, _ = (-1 if is_near else 1, 0, 0) if step is None \
            else STRIDE[(step + 3 * (not is_near)) % 6]
        hip = 15 - (step is None and is_near) + (not is_near)
        image.line((hip, 16), (hip + ahead, 20 - lift), shade(cloth, 0 if is_near else -22), 2)
        image.line((hip + ahead, 21 - lift), (hip + ahead + 1, 21 - lift), shoe, 2)


def finished(figure: Image, shadow: float = 6) -> Image:
    ground = Image(WIDTH, HEIGHT, lambda x, y: SHADOW * (
        math.hypot((x - 15.5) / shadow, (y - 21.5) / 2.2) < 1))
    return ground.paste(0, 0, figure.outlined(OUTLINE))


def survivor_figure(step: int | None = None, sink: int = 0, aims: bool = False,
                    recoil: int = 0) -> Image:
    image = Image(WIDTH, HEIGHT)
    legs(image, step, INKS["T"], INKS["h"])
    x, y = 10 - recoil, 3 + sink
    image.stamp(x, y + 7, ".bbjJJJJ. bBBjJJJJJ bBBjJJJJJ bBbjJJJJj .bbjjJJJj ...hhhBhh", INKS)
    image.stamp(x + 2, y, "..JJJJ... .JJJJJJ.. jjJJJJJJJ .hhSSSS.. .hSSSkS.. .hsSSSS.. ..ssSS...",
                INKS)
    if aims:
        image.stamp(x + 4, y + 7, ".......m...... hhhbbmMMMMMMMM hjjjSbbbS..... .jjjS.m.......",
                    INKS)
    else:
        image.stamp(x + 4, y + 6, "..........MM ........MM .j....mMS .jjjSbb hhjjS", INKS)
    return image


def toppled(figure: Image, degrees: int) -> Image:
    """It falls on its back, and stays in the middle of its frame."""
    sine, cosine = math.sin(math.radians(degrees)), math.cos(math.radians(degrees))

    def paint(x: int, y: int) -> Colour:
        across, down = x - 16 - 8 * sine, y - 21 + 5 * sine
        return figure.get(round(16 + across * cosine - down * sine),
                          round(21 + across * sine + down * cosine))
    return Image(WIDTH, HEIGHT, paint)


def survivor() -> tuple[Image, Image]:
    """The sheet and its mask. Frames 0-1 stand, 2-7 walk, 8 aims, 9-11 fire and 12-15 fall."""
    frames = [finished(survivor_figure(sink=sink)) for sink in (0, 1)]
    frames += [finished(survivor_figure(step, STRIDE[step][2])) for step in range(6)]
    frames += [finished(survivor_figure(aims=True, recoil=recoil)) for recoil in (0, 1, 2, 1)]
    frames[9].stamp(27, 8, ".O... OYYO. YWWYO YWWYO OYYO. .O...", INKS)
    frames[10].stamp(27, 10, "YO.O OY..", INKS)
    frames += [finished(toppled(survivor_figure(), degrees), 6 + degrees / 18)
               for degrees in (15, 40, 70, 90)]
    whole = sheet(frames, 8)
    return whole, Image(whole.width, whole.height,
                        lambda x, y: 0xffffffff * (whole.get(x, y) in (INKS["J"], INKS["j"])))


def zombie_figure(step: int | None = None, sink: int = 0, lean: int = 0, arms: int = 0,
                  gapes: bool = False) -> Image:
    image = Image(WIDTH, HEIGHT)
    x, y = 13 + lean, 4 + sink
    image.line((x + 4, y + 7), (x + 10, y + 7 + arms - (step or 0) // 3), INKS["g"], 1, 2)
    legs(image, step, 0x54483cff, INKS["g"])
    image.stamp(x - (lean > 0), y + 6, ".pPPPP pPPPPP pPPrPP pPrrPp pPPGPp p.pG.p", INKS)
    image.stamp(x + 1, y, "..hhG.. .hGGGG. hrGGGGG gGGRGGR gGGGGGG " +
                (".gGkkkW .gGkrr. ..gGGG." if gapes else ".gGkWkG ..gGGG."), INKS)
    image.line((x + 2, y + 8), (x + 8, y + 9 + 2 * arms + (step or 0) // 3), INKS["G"], 1, 2)
    image.line((x + 1, y + 8), (x + 3, y + 8), INKS["p"], 1, 2)
    return image


def zombie() -> Image:
    """Frames 0-1 stand, 2-7 walk, and 8-11 attack."""
    figures = [zombie_figure(sink=sink, arms=sink) for sink in (0, 1)]
    figures += [zombie_figure(step, STRIDE[step][2]) for step in range(6)]
    figures += [zombie_figure(lean=-1, arms=-3, gapes=True), zombie_figure(0, 1, 2, -1, True),
                zombie_figure(0, 2, 3, 1, True), zombie_figure(1, 1, 1, 1)]
    return sheet([finished(figure) for figure in figures], 8)


def recoloured_zombie(skin: Colour, shirt: Colour) -> Image:
    """The frames of zombie(), for another kind."""
    swaps = {INKS["G"]: skin, INKS["g"]: shade(skin, -44),
             INKS["P"]: shirt, INKS["p"]: shade(shirt, -40)}
    plain = zombie()
    return Image(plain.width, plain.height,
                 lambda x, y: swaps.get(plain.get(x, y), plain.get(x, y)))


def ammunition_crate() -> Image:
    return Image(16, 16).stamp(1, 3, """...Y..Y..Y.... ..YO.YO.YO.... ..YO.YO.YO.... BBBBBBBBBBBBBb
        bbbbbbbbbbbbbh BbBBBBBBBBBBbh BbBBYYYYYYBBbh BbBBYYYYYYBBbh BbBBBBBBBBBBbh
        bbbbbbbbbbbbbh hhhhhhhhhhhhhh""", INKS).outlined(OUTLINE)


def flag() -> Image:
    """Four frames of a flag that ripples."""
    frames = []
    for phase in range(4):
        image = Image(16, 24)
        image.line((2, 2), (2, 22), INKS["M"], 1)
        for x in range(3, 14):
            wave = math.sin(x * 0.7 - phase * math.pi / 2)
            top = 3 + round(wave * (x - 3) / 8)
            image.line((x, top), (x, top + 6), INKS["Y" if wave < 0.5 else "O"], 1)
        frames.append(image.outlined(OUTLINE))
    return sheet(frames, 4)


def crate() -> Image:
    return Image(16, 16).stamp(2, 3, """....mmmm.... ....m..m.... WWWWWWWWWWWW CCCCCEECCCCc
        CCCCCEECCCCc CCCEEEEEECCc CCCEEEEEECCc CCCCCEECCCCc CCCCCEECCCCc cccccccccccc""",
                               INKS).outlined(OUTLINE)


def supplies() -> Image:
    """A first-aid box, on which a glint comes and goes."""
    glints = ["", ". . ..W", ". ..W .WWW ..W", "..W ..W WWWWW ..W ..W"]
    return sheet([crate().stamp(11, 2, glint, INKS) for glint in glints], 4)


def puff() -> Image:
    """A soft white ball, for smoke and fire."""
    return Image(32, 32, lambda x, y: 0xffffff00 | round(
        255 * max(1 - ((x - 15.5) ** 2 + (y - 15.5) ** 2) / 256, 0) ** 2))


def storm() -> Image:
    """A haze that begins at two thirds of the way out, and thins from there."""
    def paint(x: int, y: int) -> Colour:
        radius = math.hypot(x - 191.5, y - 191.5)
        depth = min(max((radius - 128) / 63, 0), 1)
        opacity = 70 * (1 - depth * depth) + 110 * math.exp(-depth * 30)
        return 0xa858f000 | 3 * round(opacity * min(max(radius - 127.5, 0), 1) / 3)
    return Image(384, 384, paint)
