/* The ground that each team can see on one tick, as rows of bits. It is a cache, made from Vision.
 */
#ifndef TAC_KIT_LIT_GROUND_H
#define TAC_KIT_LIT_GROUND_H

#include "kit/surroundings.h"

/* A component that uses this file starts its list of uses with these. */
enum { KIT_SEAT_COUNT = KIT_OWN_USES, KIT_VISION_RANGE, KIT_LIGHT_USES };

#define KIT_LIT_GROUND_USES                                                                        \
    KIT_SURROUNDING_USES, [KIT_SEAT_COUNT] = {"Match.seats", TAC_READ_WORLD},                      \
                          [KIT_VISION_RANGE] = {"Vision.range", TAC_READ_OTHERS, .optional = true}

/* Zero is empty. */
typedef struct tac_lit_ground {
    tac_surroundings surroundings;
    int32_t team_count;
    int32_t team_of[TAC_NAV_OWNERS];  /* by seat: a place below team_count; for nobody, -1 */
    uint64_t members[TAC_NAV_OWNERS]; /* by that place; seat n is bit n - 1 */

    int64_t left, top, cell;
    int32_t words, rows; /* of one team's */
    uint64_t *bits, *seeds;
    int32_t bit_capacity, seed_capacity;
    int32_t *touched; /* words of `seeds` */
    int32_t touched_capacity;
} tac_lit_ground;

void tac_lit_ground_read_teams(tac_lit_ground *ground, tac_step *step);
/* After the teams. */
void tac_lit_ground_light(tac_lit_ground *ground, tac_step *step);
void tac_lit_ground_free(tac_lit_ground *ground);

/* Those of some seats that see any cell of the rectangle, which may have no size. */
uint64_t tac_lit_ground_seats(const tac_lit_ground *ground, tac_obstacle place, uint64_t among);

static inline uint64_t tac_lit_ground_friends(const tac_lit_ground *ground, int32_t owner)
{
    return owner > 0 && owner < TAC_NAV_OWNERS && ground->team_of[owner] >= 0
               ? ground->members[ground->team_of[owner]]
               : 0;
}

#endif
