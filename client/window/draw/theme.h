/* The window's colours. */
#ifndef TACTUS_WINDOW_DRAW_THEME_H
#define TACTUS_WINDOW_DRAW_THEME_H

#include "draw/geometry.h"
#include <tactus/lobby.h>
#include <tactus/look.h>

#define HEX(rgb) ((rgba){(rgb) >> 16, (rgb) >> 8 & 255, (rgb)&255, 255})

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
#define MISSING HEX(0xe040c0) /* in the placeholder for a picture */

/* Returns one of the colours that players choose from, or for 0 nobody's. */
static inline rgba player_colour(int32_t number)
{
    return colour_of_bits(tac_colour_rgb(number) << 8 | 255);
}

/* Lightens a player's colour for text on a panel. */
static inline rgba player_ink(rgba colour) { return colour_mixed(colour, WHITE, 0.25F); }

/* A colour, or a shade of the owner's. */
typedef struct look_ink {
    tac_ink_kind kind;
    rgba colour;
} look_ink;

static inline rgba ink_colour(look_ink ink, rgba owner)
{
    return ink.kind == TAC_INK_FIXED         ? ink.colour
           : ink.kind == TAC_INK_OWNER_DARK  ? colour_mixed(owner, BLACK, 0.36F)
           : ink.kind == TAC_INK_OWNER_LIGHT ? colour_mixed(owner, WHITE, 0.42F)
                                             : owner;
}

#endif
