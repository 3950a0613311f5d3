/* The window's colours. */
#ifndef TACTUS_WINDOW_DRAW_THEME_H
#define TACTUS_WINDOW_DRAW_THEME_H

#include "draw/geometry.h"

#define HEX(rgb) ((tac_colour){(rgb) >> 16, (rgb) >> 8 & 255, (rgb)&255, 255})

#define WHITE HEX(0xffffff)
#define BLACK HEX(0x000000)
#define NIGHT HEX(0x0d1117) /* beyond the map */
#define PANEL HEX(0x161c24)
#define WELL HEX(0x0e1319)
#define RAISED HEX(0x27303c)
#define RULE HEX(0x364150)
#define INK HEX(0xe9edf2)
#define DIM HEX(0x9aa5b3)
#define ACCENT HEX(0xf2c14e)
#define GOOD HEX(0x6fd9a3)
#define BAD HEX(0xff7a66)
#define CALM HEX(0x7cc4f2)

/* The first eight are Okabe and Ito's, which stay apart under each kind of colour blindness. */
static inline tac_colour seat_colour(int32_t seat)
{
    static const uint32_t colours[] = {0x56b4e9, 0xd55e00, 0xf0e442, 0xcc79a7, 0x0072b2, 0xe69f00,
                                       0x009e73, 0xf2f2f2, 0x882255, 0x6a55d0, 0x999933, 0x8ce0d0};
    uint32_t rgb = seat > 0 ? colours[(seat - 1) % TAC_COUNT(colours)] : 0xa8a39a;
    return (tac_colour){(uint8_t)(rgb >> 16), (uint8_t)(rgb >> 8), (uint8_t)rgb, 255};
}

/* For text on a panel. */
static inline tac_colour seat_ink(int32_t seat)
{
    return colour_mixed(seat_colour(seat), WHITE, 0.25F);
}

static inline tac_colour ink_colour(tac_ink ink, tac_colour owner)
{
    return ink.kind == TAC_INK_FIXED         ? ink.colour
           : ink.kind == TAC_INK_OWNER_DARK  ? colour_mixed(owner, BLACK, 0.36F)
           : ink.kind == TAC_INK_OWNER_LIGHT ? colour_mixed(owner, WHITE, 0.42F)
                                             : owner;
}

#endif
