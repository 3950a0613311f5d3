/* The colours that seats are shown in. The protocol and replays give them by number. */
#include "base/memory.h"
#include <tactus/lobby.h>

typedef struct named_colour {
    uint32_t rgb;
    const char *name;
} named_colour;

/* The first seven are Okabe and Ito's, and white stands in for their black. The rest are chosen to
 * stay as far from those as they are from each other, also for people who lack any one kind of
 * cone. tests/window/lobby_test.c measures that. */
static const named_colour colours[TAC_LOBBY_COLOURS] = {
    {0x56b4e9, "Sky blue"}, {0xd55e00, "Red"},    {0xf0e442, "Yellow"}, {0xcc79a7, "Pink"},
    {0x0072b2, "Blue"},     {0xe69f00, "Orange"}, {0x009e73, "Green"},  {0xf2f2f2, "White"},
    {0x882266, "Plum"},     {0x8822ee, "Violet"}, {0x7a5222, "Brown"},  {0xaaeeaa, "Mint"},
};

static named_colour find(int32_t colour)
{
    return colour > 0 ? colours[(colour - 1) % TAC_COUNT(colours)]
                      : (named_colour){0xa8a39a, "Grey"};
}

uint32_t tac_colour_rgb(int32_t colour) { return find(colour).rgb; }
const char *tac_colour_name(int32_t colour) { return find(colour).name; }
