/* The window's colours. */
#ifndef TACTUS_WINDOW_DRAW_THEME_H
#define TACTUS_WINDOW_DRAW_THEME_H

#include "draw/geometry.h"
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

/* The first eight colours are Okabe and Ito's, which are distinct with every kind of colour
 * blindness. */
static inline rgba seat_colour(int32_t seat)
{
    static const uint32_t colours[] = {0x56b4e9, 0xd55e00, 0xf0e442, 0xcc79a7, 0x0072b2, 0xe69f00,
                                       0x009e73, 0xf2f2f2, 0x882255, 0x6a55d0, 0x999933, 0x8ce0d0};
    uint32_t rgb = seat > 0 ? colours[(seat - 1) % TAC_COUNT(colours)] : 0xa8a39a;
    return colour_of_bits(rgb << 8 | 255);
}

/* Returns a seat's colour, lightened for text on a panel. */
static inline rgba seat_ink(int32_t seat) { return colour_mixed(seat_colour(seat), WHITE, 0.25F); }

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
