/* The cells that each team can see on one tick, for fog of war. It is a cache, made from Vision. */
#ifndef TAC_KIT_VISIBILITY_H
#define TAC_KIT_VISIBILITY_H

#include "kit/environment.h"

/* A component that uses this file starts its list of uses with KIT_VISIBILITY_USES, and numbers its
 * own from KIT_AFTER_VISIBILITY_USES. */
enum { KIT_SEAT_COUNT = KIT_OWN_USES, KIT_VISION_RANGE, KIT_AFTER_VISIBILITY_USES };

#define KIT_VISIBILITY_USES                                                                        \
    KIT_ENVIRONMENT_USES, [KIT_SEAT_COUNT] = {"Match.seats", TAC_READ_WORLD},                      \
                          [KIT_VISION_RANGE] = {"Vision.range", TAC_READ_OTHERS, .optional = true}

/* The most cells that the viewers may span, and the greatest radius in cells. Past either, the
 * cells are made larger. */
enum { KIT_MOST_CELLS = 1024, KIT_MOST_RADIUS = 63 };

/* A position with 64 bits, since it may lie beyond those that an entity can have. */
typedef struct tac_corner {
    int64_t x, y;
} tac_corner;

typedef struct tac_team_sight {
    uint64_t members;     /* seat n is bit n - 1 */
    tac_corner low, high; /* the corners, both included, of a box round all that it sees */
    int32_t first, end;   /* its range of the discs */
    int32_t scans_left; /* how many more queries to answer from its discs before rasterizing them */
    bool is_rasterized;
} tac_team_sight;

typedef struct tac_viewer {
    tac_xy at;
    int32_t team;
} tac_viewer;

/* It is empty when zeroed. */
typedef struct tac_visibility {
    tac_environment environment;
    int32_t team_count;
    int32_t team_of[KIT_OWNERS]; /* each seat's index in `teams`, or -1 */
    tac_team_sight teams[KIT_OWNERS];

    int64_t left, top, cell;
    tac_viewer *viewers; /* in the order of their tables */
    int32_t viewer_capacity;
    int32_t *table_ends; /* where each table's viewers end */
    int32_t table_capacity;
    /* The discs, in cells and sorted by team; they share one allocation. */
    int16_t *xs, *ys, *radii;
    int32_t disc_capacity;

    int32_t words, rows;    /* the size of one team's bitmap: words in a row, and rows */
    uint64_t *bits, *seeds; /* the teams' bitmaps, and a scratch bitmap that is kept zeroed */
    int32_t bit_capacity, seed_capacity;
    int32_t *touched; /* the words of `seeds` that are in use */
    int32_t touched_capacity;
} tac_visibility;

void tac_visibility_read_teams(tac_visibility *visibility, tac_step *step);
/* Finds this tick's discs. Call it after tac_visibility_read_teams. */
void tac_visibility_update(tac_visibility *visibility, tac_step *step);
void tac_visibility_free(tac_visibility *visibility);

/* Draws a team's discs into its bitmap. */
void tac_visibility_rasterize(tac_visibility *visibility, int32_t team);
/* Whether the team sees any cell of a rectangle. The rectangle includes both corners, and must
 * overlap the team's box. */
bool tac_visibility_sees(tac_visibility *visibility, int32_t team, tac_corner low, tac_corner high);

/* Converts a distance from the grid's edge to cells. Cells are nearly always one unit wide, which
 * needs no division. */
static inline int16_t tac_visibility_cell(const tac_visibility *visibility, int64_t offset)
{
    return (int16_t)(visibility->cell == TAC_ONE ? offset >> 16 : offset / visibility->cell);
}

static inline const uint64_t *tac_visibility_row(const tac_visibility *visibility, int32_t team,
                                                 int32_t y)
{
    return visibility->bits + (ptrdiff_t)(team * visibility->rows + y) * visibility->words;
}

/* Returns those of the seats in `among` that see any cell of the rectangle, which may be a point.
 * It is inlined so that a point takes a short path. */
static inline __attribute__((always_inline)) uint64_t
tac_visibility_seats(tac_visibility *visibility, tac_obstacle place, uint64_t among)
{
    const tac_xy half = {place.size.x > 1 ? place.size.x / 2 : 0,
                         place.size.y > 1 ? place.size.y / 2 : 0};
    const int64_t left = (int64_t)place.centre.x - half.x;
    const int64_t top = (int64_t)place.centre.y - half.y;
    const int64_t right = (int64_t)place.centre.x + half.x - (half.x > 0);
    const int64_t bottom = (int64_t)place.centre.y + half.y - (half.y > 0);
    uint64_t seats = 0;
    for (int32_t team = 0; team < visibility->team_count; team++) {
        const tac_team_sight *sight = &visibility->teams[team];
        int64_t overlap = (right - sight->low.x) | (sight->high.x - left) |
                          (bottom - sight->low.y) | (sight->high.y - top);
        if (!(overlap < 0 ? 0 : sight->members & among)) continue;
        if (sight->is_rasterized && !(half.x | half.y)) {
            uint16_t x = (uint16_t)tac_visibility_cell(visibility, left - visibility->left);
            int16_t y = tac_visibility_cell(visibility, top - visibility->top);
            seats |=
                sight->members & -(tac_visibility_row(visibility, team, y)[x / 64] >> x % 64 & 1);
        } else if (tac_visibility_sees(visibility, team, (tac_corner){left, top},
                                       (tac_corner){right, bottom})) {
            seats |= sight->members;
        }
    }
    return seats & among;
}

/* Returns a bit for each seat on the owner's team. */
static inline uint64_t tac_visibility_friends(const tac_visibility *visibility, int32_t owner)
{
    return owner > 0 && owner < KIT_OWNERS && visibility->team_of[owner] >= 0
               ? visibility->teams[visibility->team_of[owner]].members
               : 0;
}

/* Returns the rectangle that an entity covers, which has no size if it lacks Area. The table must
 * come from tac_step_tables. */
static inline tac_obstacle tac_area_of(const tac_rows *table, int32_t row)
{
    const tac_values *f = table->fields;
    tac_obstacle place = {{f[KIT_OTHER_X].values[row], f[KIT_OTHER_Y].values[row]}};
    if (f[KIT_AREA_WIDTH].values && f[KIT_AREA_HEIGHT].values)
        place.size = (tac_xy){f[KIT_AREA_WIDTH].values[row], f[KIT_AREA_HEIGHT].values[row]};
    return place;
}

#endif
