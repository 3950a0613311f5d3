/* LastSeen, which gives a seat a record of each remembered entity as the seat last saw it. It runs
 * after Seen. */
#include <stdlib.h>
#include <string.h>

#include "kit/visibility.h"

enum { HIDDEN = KIT_AFTER_VISIBILITY_USES, HIDDEN_HIGH, REMEMBERED, RECORDS };

/* The layout of a record, which is RECORD values of the list. Records never move, so that one which
 * does not change costs no bytes in a delta. A free record is zeros. */
enum { ID, TYPE, IN_SIGHT, X, Y, WIDTH, HEIGHT, VALUES, RECORD = 24 };
enum { MOST_RECORDS = 768, TICKS_BETWEEN_CHECKS = 8 };

static const tac_field_desc last_seen_fields[] = {
    {"records", TAC_INT, .max = MOST_RECORDS * RECORD, .send = TAC_SEND_OWNER}};

static const tac_use last_seen_uses[] = {
    KIT_VISIBILITY_USES,
    [HIDDEN] = {"Seen.hidden", TAC_READ_OTHERS},
    [HIDDEN_HIGH] = {"Seen.hidden_high", TAC_READ_OTHERS},
    [REMEMBERED] = {"Seen.remembered", TAC_READ_OTHERS},
    [RECORDS] = {"LastSeen.records", TAC_WRITE},
};

/* An entity in sight that has no record. */
typedef struct newcomer {
    const tac_rows *table;
    int32_t row;
} newcomer;

enum { MOST_BUCKETS = 2048 };
_Static_assert(MOST_BUCKETS >= 2 * MOST_RECORDS, "the hash table is at most half full");

typedef struct cache {
    tac_visibility visibility;
    const tac_rows *tables; /* the tables that have Seen, on this tick */
    int32_t table_count;

    /* The members below are for the seat that is being updated. The buckets are a hash table from
     * an id to one more than the number of its first record, and are filled when they are first
     * needed. */
    uint16_t buckets[MOST_BUCKETS];
    int32_t bucket_bits; /* 0 until the buckets are filled */
    bool refreshed[MOST_RECORDS];
    newcomer newcomers[MOST_RECORDS]; /* no more than these could be given records */
    int32_t newcomer_count;
} cache;

typedef struct record_list {
    int32_t *records;
    int32_t count; /* how many records there are, including free ones */
    int32_t seat;
} record_list;

static void *create_cache(void) { return tac_kit_allocate(sizeof(cache)); }

static void destroy_cache(void *c)
{
    tac_visibility_free(&((cache *)c)->visibility);
    free(c);
}

static bool checks_places(const tac_step *step)
{
    return tac_step_tick(step) % TICKS_BETWEEN_CHECKS == 0;
}

static void begin_remembering(tac_step *step)
{
    cache *c = tac_step_cache(step);
    tac_visibility_read_teams(&c->visibility, step);
    if (checks_places(step)) tac_visibility_update(&c->visibility, step);
    c->tables = tac_step_tables(step, REMEMBERED, &c->table_count);
}

static int32_t *record_at(record_list list, int32_t number)
{
    return list.records + (ptrdiff_t)number * RECORD;
}

/* Returns the bucket that holds the id, or else the empty one where it would go. */
static uint16_t *bucket_of(cache *c, record_list list, tac_entity id)
{
    uint32_t at = (uint32_t)id * 0x9E3779B1U >> (32 - c->bucket_bits);
    while (c->buckets[at] && record_at(list, c->buckets[at] - 1)[ID] != id)
        at = (at + 1) & ((1U << c->bucket_bits) - 1);
    return &c->buckets[at];
}

static void fill_buckets(cache *c, record_list list)
{
    for (c->bucket_bits = 4; 1 << c->bucket_bits < 2 * list.count;) c->bucket_bits++;
    memset(c->buckets, 0, sizeof *c->buckets << c->bucket_bits);
    for (int32_t number = list.count - 1; number >= 0; number--)
        if (record_at(list, number)[ID])
            *bucket_of(c, list, record_at(list, number)[ID]) = (uint16_t)(number + 1);
}

static void write_record(tac_step *step, int32_t *record, const tac_rows *table, int32_t row)
{
    tac_obstacle place = tac_area_of(table, row);
    const int32_t head[VALUES] = {table->ids[row], table->type,  true,        place.centre.x,
                                  place.centre.y,  place.size.x, place.size.y};
    for (int32_t i = 0; i < VALUES; i++) record[i] = head[i];
    tac_step_glimpse(step, table->ids[row], record + VALUES, RECORD - VALUES);
}

/* Updates the records of the entities that are in sight, and lists those that have no record. */
static void refresh(tac_step *step, record_list list)
{
    cache *c = tac_step_cache(step);
    uint64_t friends = tac_visibility_friends(&c->visibility, list.seat);
    uint32_t seat_bit = 1U << (list.seat - 1) % 32;
    c->bucket_bits = c->newcomer_count = 0;
    memset(c->refreshed, 0, (size_t)list.count * sizeof *c->refreshed);
    for (const tac_rows *table = c->tables; table < c->tables + c->table_count; table++) {
        const int32_t *hidden = table->fields[list.seat > 32 ? HIDDEN_HIGH : HIDDEN].values;
        int32_t rows = *table->fields[REMEMBERED].values ? table->count : 0;
        for (int32_t row = 0; row < rows; row++) {
            if ((uint32_t)hidden[row] & seat_bit || !table->ids[row] ||
                tac_visibility_friends(&c->visibility, table->owners[row]) == friends)
                continue;
            if (!c->bucket_bits) fill_buckets(c, list);
            int32_t number = *bucket_of(c, list, table->ids[row]) - 1;
            if (number >= 0) {
                write_record(step, record_at(list, number), table, row);
                c->refreshed[number] = true;
            } else if (c->newcomer_count < MOST_RECORDS) {
                c->newcomers[c->newcomer_count++] = (newcomer){table, row};
            }
        }
    }
}

/* Whether the entity has changed hands since the record was made, and is now the seat's or a
 * friend's. The first value of a glimpse is the owner. */
static bool has_changed_sides(tac_step *step, const int32_t *record, int32_t seat)
{
    const cache *c = tac_step_cache(step);
    int32_t owner = 0;
    tac_step_glimpse(step, record[ID], &owner, 1);
    return owner != record[VALUES] && tac_visibility_friends(&c->visibility, owner) ==
                                          tac_visibility_friends(&c->visibility, seat);
}

/* Frees the records of entities that the seat knows to be gone. One that was in sight a tick ago is
 * forgotten as soon as it is removed. Any other is forgotten when its place is seen to be empty. */
static void forget(tac_step *step, record_list list)
{
    cache *c = tac_step_cache(step);
    const bool checks = checks_places(step);
    for (int32_t number = 0; number < list.count; number++) {
        int32_t *r = record_at(list, number);
        if (c->refreshed[number] || !r[ID] || (!r[IN_SIGHT] && !checks)) continue;
        if (has_changed_sides(step, r, list.seat)) {
            memset(r, 0, RECORD * sizeof *r);
            continue;
        }
        tac_obstacle place = {{r[X], r[Y]}, {r[WIDTH], r[HEIGHT]}};
        bool missed =
            checks && tac_visibility_seats(&c->visibility, place, UINT64_C(1) << (list.seat - 1));
        if (!missed && !r[IN_SIGHT]) continue;
        bool alive =
            tac_step_has(step, r[ID], REMEMBERED) && tac_step_read(step, r[ID], REMEMBERED);
        uint32_t hidden =
            (uint32_t)tac_step_read(step, r[ID], list.seat > 32 ? HIDDEN_HIGH : HIDDEN);
        if (alive && !(hidden >> (list.seat - 1) % 32 & 1)) continue;
        r[IN_SIGHT] = false;
        if (missed || !alive) memset(r, 0, RECORD * sizeof *r);
    }
}

/* Each newcomer takes the first free record, while there are any. */
static void add_newcomers(tac_step *step, record_list list, int32_t *length)
{
    const cache *c = tac_step_cache(step);
    for (int32_t i = 0, number = 0; i < c->newcomer_count; i++, number++) {
        while (number < list.count && record_at(list, number)[ID]) number++;
        if (number == MOST_RECORDS) return;
        if (number >= list.count) *length = (number + 1) * RECORD;
        write_record(step, record_at(list, number), c->newcomers[i].table, c->newcomers[i].row);
    }
}

static void remember(tac_step *step, const tac_rows *rows)
{
    const cache *c = tac_step_cache(step);
    tac_values records = rows->fields[RECORDS];
    for (int32_t row = 0; row < rows->count; row++) {
        record_list list = {records.values + (ptrdiff_t)row * records.stride,
                            records.lengths[row] / RECORD, rows->owners[row]};
        if (!tac_mask_test(rows->active, row) || !tac_visibility_friends(&c->visibility, list.seat))
            continue;
        refresh(step, list);
        forget(step, list);
        add_newcomers(step, list, &records.lengths[row]);
    }
}

const tac_component_desc tac_kit_last_seen = {
    .name = "LastSeen",
    .revision = 1,
    .phase = TAC_PHASE_EVENTS,
    .fields = last_seen_fields,
    .field_count = KIT_COUNT(last_seen_fields),
    .uses = last_seen_uses,
    .use_count = KIT_COUNT(last_seen_uses),
    .begin = begin_remembering,
    .update = remember,
    .every_tick = true,
    .create_cache = create_cache,
    .destroy_cache = destroy_cache,
    .no_secrets = true,
};
