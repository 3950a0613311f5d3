/* Pose and Attachment: an entity that takes its position, rotation and scale from a parent.
 *
 * The pose is worked down from the top of the chain, so a whole chain settles within one tick. Each
 * link remembers its last inputs and result, and is worked out again only beneath something that
 * changed. */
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

enum { LONGEST_CHAIN = 16, MEMO_COUNT = 1 << 14 };

typedef struct pose {
    tac_fixed values[POSE_VALUES];
} pose;

/* Zero is a true memo: nothing, at no scale, comes to nothing. */
typedef struct memo {
    pose parent, offset, result;
} memo;

static void *create_cache(void) { return calloc(MEMO_COUNT, sizeof(memo)); }

static pose read_pose(const tac_step *step, tac_entity entity, int32_t first_use)
{
    pose p;
    for (int i = 0; i < POSE_VALUES; i++) p.values[i] = tac_step_read(step, entity, first_use + i);
    return p;
}

static pose compose(const tac_fixed *parent, const tac_fixed *offset)
{
    tac_fixed cosine = tac_fixed_cos(parent[ANGLE]);
    tac_fixed sine = tac_fixed_sin(parent[ANGLE]);
    tac_fixed x = tac_fixed_multiply(offset[X], parent[SCALE]);
    tac_fixed y = tac_fixed_multiply(offset[Y], parent[SCALE]);
    return (pose){{tac_int_add(parent[X], tac_int_subtract(tac_fixed_multiply(x, cosine),
                                                           tac_fixed_multiply(y, sine))),
                   tac_int_add(parent[Y], tac_int_add(tac_fixed_multiply(x, sine),
                                                      tac_fixed_multiply(y, cosine))),
                   tac_int_add(parent[ANGLE], offset[ANGLE]),
                   tac_fixed_multiply(parent[SCALE], offset[SCALE])}};
}

static pose follow(const tac_step *step, tac_entity link, pose parent)
{
    memo *memos = tac_step_cache(step);
    memo fresh = {parent, read_pose(step, link, OFFSET)};
    memo *kept = memos ? &memos[link % MEMO_COUNT] : NULL;
    if (kept && !memcmp(kept, &fresh, offsetof(memo, result))) return kept->result;
    fresh.result = compose(parent.values, fresh.offset.values);
    if (kept) *kept = fresh;
    return fresh.result;
}

static void update(tac_step *step, const tac_rows *rows)
{
    for (int32_t row = 0; row < rows->count; row++) {
        if (!tac_mask_test(rows->active, row)) continue;
        tac_entity chain[LONGEST_CHAIN + 2] = {rows->ids[row]};
        int32_t top = 0;
        do {
            chain[top + 1] = tac_step_read(step, chain[top], PARENT);
        } while (tac_step_has(step, chain[top + 1], THEIRS + X) && ++top <= LONGEST_CHAIN);
        if (!top && chain[1] && *rows->fields[ORPHAN].values == GOES)
            tac_step_remove(step, chain[0]);
        if (!top || top > LONGEST_CHAIN) continue; /* a loop is a chain that is too long */

        pose p = read_pose(step, chain[top], THEIRS);
        if (!tac_step_has(step, chain[top], THEIRS + SCALE)) p.values[SCALE] = TAC_ONE;
        while (top--) p = follow(step, chain[top], p);
        for (int i = 0; i < POSE_VALUES; i++) rows->fields[OWN + i].values[row] = p.values[i];
    }
}

const tac_component_desc tac_kit_attachment = {
    .name = "Attachment",
    .revision = 1,
    .phase = TAC_PHASE_MOVEMENT,
    .fields = fields,
    .field_count = KIT_COUNT(fields),
    .uses = uses,
    .use_count = KIT_COUNT(uses),
    .update = update,
    .every_tick = true,
    .create_cache = create_cache,
    .destroy_cache = free,
};
