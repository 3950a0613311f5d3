/* Pose and Attachment, with which an entity takes its position, rotation and scale from a parent.
 *
 * Poses are computed from the top of a chain of parents downward, so a whole chain settles within
 * one tick. Each link's last inputs and result are cached, and it is computed again only if its
 * inputs have changed. */
#include <stdlib.h>
#include <string.h>

#include "kit/components.h"

static const tac_field_desc pose_fields[] = {{"angle", TAC_FIXED}, {"scale", TAC_FIXED, TAC_ONE}};

const tac_component_desc tac_kit_pose = {
    .name = "Pose",
    .revision = 1,
    .phase = TAC_PHASE_SENSING,
    .requires_components = "Position",
    .fields = pose_fields,
    .field_count = KIT_COUNT(pose_fields),
};

enum { STAYS, GOES };

static const tac_field_desc fields[] = {
    {"parent", TAC_ENTITY},
    {"x", TAC_FIXED},
    {"y", TAC_FIXED},
    {"angle", TAC_FIXED},
    {"scale", TAC_FIXED, TAC_ONE},
    {"orphan", TAC_ENUM, STAYS, .shared = true, .labels = "stays goes"},
};

enum { X, Y, ANGLE, SCALE, POSE_VALUES };
enum { OWN = 0, THEIRS = POSE_VALUES, OFFSET = 2 * POSE_VALUES, PARENT = 3 * POSE_VALUES, ORPHAN };

static const tac_use uses[] = {
    [OWN] = {"Position.x", TAC_WRITE},
    {"Position.y", TAC_WRITE},
    {"Pose.angle", TAC_WRITE},
    {"Pose.scale", TAC_WRITE},
    [THEIRS] = {"Position.x", TAC_READ_OTHERS},
    {"Position.y", TAC_READ_OTHERS},
    {"Pose.angle", TAC_READ_OTHERS},
    {"Pose.scale", TAC_READ_OTHERS},
    [OFFSET] = {"Attachment.x", TAC_READ_OTHERS},
    {"Attachment.y", TAC_READ_OTHERS},
    {"Attachment.angle", TAC_READ_OTHERS},
    {"Attachment.scale", TAC_READ_OTHERS},
    [PARENT] = {"Attachment.parent", TAC_READ_OTHERS},
    [ORPHAN] = {"Attachment.orphan", TAC_READ},
};

enum { LONGEST_CHAIN_1_0 = 16, IN_A_LOOP = -1, MEMO_COUNT = 1 << 14 };

typedef struct pose {
    tac_fixed values[POSE_VALUES];
} pose;

/* The cached inputs and result of one link. A zeroed memo is correct, since zero inputs give a zero
 * result. */
typedef struct memo {
    pose parent, offset, result;
    /* These say which link the result belongs to on this tick, so that a long chain is climbed only
     * once. */
    tac_entity link;
    int32_t depth; /* links from the top, or IN_A_LOOP if it is in a loop or hangs from one */
    uint64_t turn;
} memo;

typedef struct cache {
    memo memos[MEMO_COUNT];
    uint64_t turn; /* counts the ticks that this cache has been used for */
    tac_entity *chain;
    int32_t capacity;
    bool wraps; /* a result that does not fit wraps, as it did in release 1.0 */
} cache;

static void *create_cache(void) { return tac_kit_allocate(sizeof(cache)); }

static void destroy_cache(void *memory)
{
    free(((cache *)memory)->chain);
    free(memory);
}

static void begin(tac_step *step) { ((cache *)tac_step_cache(step))->turn++; }

static pose read_pose(const tac_step *step, tac_entity entity, int32_t first_use)
{
    pose p;
    for (int i = 0; i < POSE_VALUES; i++) p.values[i] = tac_step_read(step, entity, first_use + i);
    return p;
}

/* Multiplies two fixed-point values, of which `a` may need more than 32 bits. */
static int64_t times(int64_t a, tac_fixed b) { return a * b / TAC_ONE; }

/* Returns whether a value did not fit, and was stopped at the end of the range. */
static bool compose(const tac_fixed *parent, const tac_fixed *offset, bool wraps, pose *result)
{
    tac_fixed cosine = tac_fixed_cos(parent[ANGLE]);
    tac_fixed sine = tac_fixed_sin(parent[ANGLE]);
    int64_t x = times(offset[X], parent[SCALE]);
    int64_t y = times(offset[Y], parent[SCALE]);
    if (wraps) {
        x = tac_int_wrap(x);
        y = tac_int_wrap(y);
    }
    const int64_t values[POSE_VALUES] = {parent[X] + times(x, cosine) - times(y, sine),
                                         parent[Y] + times(x, sine) + times(y, cosine),
                                         (int64_t)parent[ANGLE] + offset[ANGLE],
                                         times(parent[SCALE], offset[SCALE])};
    bool overflows = false;
    for (int i = 0; i < POSE_VALUES; i++) {
        result->values[i] = wraps ? tac_int_wrap(values[i]) : tac_int_saturate(values[i]);
        overflows |= result->values[i] != values[i];
    }
    return overflows && !wraps;
}

static memo follow(tac_step *step, cache *c, tac_entity link, const memo *above)
{
    memo *kept = &c->memos[link % MEMO_COUNT];
    memo fresh = {above->result,
                  read_pose(step, link, OFFSET),
                  kept->result,
                  link,
                  above->depth == IN_A_LOOP ? IN_A_LOOP : above->depth + 1,
                  c->turn};
    if (memcmp(kept, &fresh, offsetof(memo, result)) != 0 &&
        compose(fresh.parent.values, fresh.offset.values, c->wraps, &fresh.result) &&
        fresh.depth != IN_A_LOOP)
        tac_step_overflow(step, link);
    return *kept = fresh;
}

/* Climbs to the top of the entity's chain, or to a link that is settled on this tick, and computes
 * the poses back down. It detects a loop by Brent's method: the climb returns to the link at which
 * the count was last a power of two. */
static memo settle(tac_step *step, cache *c, tac_entity entity)
{
    memo above = {0};
    int32_t count = 0;
    for (tac_entity link = entity, marker = 0;;) {
        const memo *known = &c->memos[link % MEMO_COUNT];
        if (known->link == link && known->turn == c->turn) {
            above = *known;
            break;
        }
        tac_entity parent = tac_step_read(step, link, PARENT);
        if (link == marker || !tac_step_has(step, parent, THEIRS + X)) {
            above.depth = link == marker ? IN_A_LOOP : 0;
            above.result = read_pose(step, link, THEIRS);
            if (!tac_step_has(step, link, THEIRS + SCALE)) above.result.values[SCALE] = TAC_ONE;
            break;
        }
        c->chain = tac_kit_reserve(c->chain, &c->capacity, count + 1, sizeof *c->chain);
        c->chain[count++] = link;
        if (!(count & (count - 1))) marker = link;
        link = parent;
    }
    while (count--) above = follow(step, c, c->chain[count], &above);
    return above;
}

static void update_chains(tac_step *step, const tac_rows *rows, int32_t longest_chain)
{
    cache *c = tac_step_cache(step);
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) continue;
        tac_entity entity = rows->ids[row];
        memo settled = settle(step, c, entity);
        if (!settled.depth && *rows->fields[ORPHAN].values == GOES &&
            tac_step_read(step, entity, PARENT))
            tac_step_remove(step, entity);
        if (settled.depth <= 0 || settled.depth > longest_chain) continue;
        for (int i = 0; i < POSE_VALUES; i++)
            rows->fields[OWN + i].values[row] = settled.result.values[i];
    }
}

static void update(tac_step *step, const tac_rows *rows) { update_chains(step, rows, INT32_MAX); }
static void update_1_0(tac_step *step, const tac_rows *rows)
{
    ((cache *)tac_step_cache(step))->wraps = true;
    update_chains(step, rows, LONGEST_CHAIN_1_0);
}

#define ATTACHMENT_DESC                                                                            \
    .name = "Attachment", .phase = TAC_PHASE_MOVEMENT, .fields = fields,                           \
    .field_count = KIT_COUNT(fields), .uses = uses, .use_count = KIT_COUNT(uses), .begin = begin,  \
    .every_tick = true, .create_cache = create_cache, .destroy_cache = destroy_cache

const tac_component_desc tac_kit_attachment = {ATTACHMENT_DESC, .revision = 2, .update = update};
/* For the replays of release 1.0, in which links past the 16th did not follow, and results
 * wrapped. */
const tac_component_desc tac_kit_attachment_1_0 = {ATTACHMENT_DESC, .revision = 1,
                                                   .update = update_1_0};
