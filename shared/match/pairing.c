/* Running a replay's own game beside another, and translating the ids in its commands. */
#include "match/pairing.h"

#include "base/arrays.h"
#include "base/text.h"
#include "logic/edit.h"
#include "match/origins.h"
#include "replay/translate_state.h"

enum {
    NOBODY = INT32_MAX, /* an id that no entity is ever given */
    /* Where ids are kept, those of new entities count down from here. Living ids must differ modulo
     * the span of ids, and these then fill the end of the span that recorded ids reach last. */
    FIRST_SPARE_ID = (1 << 30) - 1,
};

struct tac_pairing {
    tac_replay *replay;
    tac_pairing_mode mode;
    tac_match *recorded; /* it owns the replay's game */
    tac_match *match;
    bool reproduces;
    tac_entity last_known_id; /* the last id that the replay's game is known to have given */
    tac_origins origins;
    int32_t tick; /* that the match is computing, or has computed */

    tac_sim *trial;     /* see run_trial; NULL until it is first needed */
    int32_t trial_next; /* how many of this tick's commands it has run, or -1 */
    tac_ints unmatched; /* for each of this tick's commands, as tac_pairing_unmatched gives it */

    int32_t spare_ids;           /* how many have been given out */
    tac_translation translation; /* from the match's game to the replay's */
};

static const tac_world *recorded_world(const tac_pairing *p)
{
    return tac_match_world(p->recorded);
}
static bool keeps_ids(const tac_pairing *p) { return p->mode == TAC_PAIRING_KEEPS_IDS; }
static bool is_spare(tac_entity id) { return id > FIRST_SPARE_ID / 2; }

/* --- The recorded match. */

/* Checks the tick that it has reached, and learns its spawns. */
static bool take_recorded_tick(tac_pairing *p, tac_error *error)
{
    const tac_world *world = recorded_world(p);
    tac_frame frame;
    if (!tac_replay_frame(p->replay, world->tick, &frame, error)) return false;
    p->reproduces = tac_match_hash(p->recorded) == frame.hash;
    if (!p->reproduces) return true;
    p->last_known_id = tac_world_get(world, TAC_WORLD_ID, TAC_MATCH_LAST_ID);
    tac_origins_add_recorded(&p->origins, tac_sim_spawns(p->recorded->sim), world->tick);
    return true;
}

/* It goes twice as far as it must, so that the origins are seldom sorted. */
static bool run_ahead(tac_pairing *p, tac_error *error)
{
    const int64_t lead = tac_origins_lead_ticks(&p->origins);
    const int32_t last = tac_replay_last_tick(p->replay);
    const tac_world *world = recorded_world(p);
    if (!p->reproduces || world->tick >= p->tick + lead || world->tick == last) return true;
    while (p->reproduces && world->tick < p->tick + 2 * lead && world->tick < last)
        if (!tac_match_step(p->recorded, error) || !take_recorded_tick(p, error)) return false;
    tac_origins_open(&p->origins, p->tick);
    return true;
}

/* --- Commands. */

/* A command may name an entity that an earlier command of the same tick spawns, which has no id
 * yet. So a copy of the match runs those commands first. */
static void run_trial(tac_pairing *p, const tac_command *commands, int32_t count)
{
    tac_sim *sim = p->match->sim;
    if (!p->trial) {
        p->trial = tac_sim_create_empty(tac_sim_content(sim), !tac_sim_simd(sim));
        tac_sim_log_spawns(p->trial);
    }
    if (p->trial_next < 0) {
        tac_sim_copy(p->trial, sim);
        tac_sim_run_stage(p->trial, 0, NULL, 0);
        p->trial_next = 0;
    }
    const int32_t seen = tac_sim_spawns(p->trial)->count;
    while (p->trial_next < count) tac_sim_run_command(p->trial, &commands[p->trial_next++]);
    const tac_spawn_log *log = tac_sim_spawns(p->trial);
    if (log->count > seen)
        tac_origins_add_actual(&p->origins, &(tac_spawn_log){log->items + seen, log->count - seen},
                               p->tick);
}

/* Translates an id in the tick's command at `index`. Those before it have been translated. */
static void translate_id(tac_pairing *p, const tac_command *commands, int32_t index, tac_entity *id)
{
    if (*id <= p->origins.last_shared_id || (!p->reproduces && *id > p->last_known_id)) return;
    const tac_known_entity *known = tac_origins_find(&p->origins, TAC_RECORDED, *id);
    if (known && !known->other && known->tick == p->tick) run_trial(p, commands, index);
    if (known && known->other) {
        *id = known->other;
        return;
    }
    if (known && !p->unmatched.items[index]) p->unmatched.items[index] = *id;
    /* The id may be another entity's by now. */
    if (p->origins.has_shifted) *id = NOBODY;
}

/* A sandbox's edits hold some ids in arguments that are declared as ints. */
static bool holds_id(const tac_rules *rules, const tac_command *command, int32_t argument)
{
    const tac_schema *schema = rules->schema;
    const int32_t edit = rules->first_edit ? command->kind - rules->first_edit : -1;
    if (edit == TAC_EDIT_REVIVE && argument == 2) return true;
    if (edit == TAC_EDIT_SET && argument == 3) {
        const int32_t field = command->arguments[1];
        return field >= 0 && field < schema->fields.count && command->arguments[2] >= 0 &&
               schema->fields.items[field].kind == TAC_ENTITY;
    }
    return schema->commands.items[command->kind].arguments[argument].kind == TAC_ENTITY;
}

static bool gather(void *context, tac_match *match, tac_commands *list, tac_error *error)
{
    tac_pairing *p = context;
    TAC_ASSERT(!list->count);
    p->tick = tac_match_world(match)->tick + 1;
    p->trial_next = -1;
    p->unmatched.count = 0;
    if (!run_ahead(p, error) || !tac_replay_gather(p->replay, match, list, error)) return false;
    for (int32_t i = 0; !keeps_ids(p) && i < list->count; i++) {
        tac_command *command = &list->items[i];
        tac_entity *units = list->units.items + (command->units - list->units.items);
        TAC_APPEND(p->unmatched, 0);
        for (int32_t u = 0; u < command->unit_count; u++)
            translate_id(p, list->items, i, &units[u]);
        for (int32_t a = 0; command->kind >= 0 && a < command->argument_count; a++)
            if (holds_id(p->origins.rules[TAC_ACTUAL], command, a))
                translate_id(p, list->items, i, &command->arguments[a]);
    }
    return true;
}

tac_entity tac_pairing_unmatched(const tac_pairing *p, int32_t index, const char **type)
{
    const tac_entity id = index < p->unmatched.count ? p->unmatched.items[index] : 0;
    const tac_known_entity *known = tac_origins_find(&p->origins, TAC_RECORDED, id);
    if (known) *type = tac_world_type_name(recorded_world(p), known->type);
    return id;
}

/* --- The match's spawns. */

static tac_entity choose_id(void *context, const tac_logged_spawn *spawn)
{
    tac_pairing *p = context;
    const tac_entity id = tac_origins_claim(&p->origins, spawn, p->tick);
    if (id) return id;
    p->spare_ids += p->spare_ids < TAC_LAST_ID_SPAN;
    return FIRST_SPARE_ID + 1 - p->spare_ids;
}

static void take_spawns(void *context, tac_match *match)
{
    tac_pairing *p = context;
    const tac_spawn_log *spawns = tac_sim_spawns(match->sim);
    if (!keeps_ids(p)) tac_origins_add_actual(&p->origins, spawns, p->tick);
    for (int32_t i = 0; keeps_ids(p) && i < spawns->count; i++)
        if (is_spare(spawns->items[i].id))
            TAC_APPEND(p->origins.entities[TAC_ACTUAL],
                       (tac_known_entity){spawns->items[i].id, 0, spawns->items[i].type, p->tick});
}

bool tac_pairing_is_exhausted(const tac_pairing *p)
{
    return keeps_ids(p) && (int64_t)p->last_known_id + p->spare_ids >= TAC_LAST_ID_SPAN;
}

bool tac_pairing_has_shifted(const tac_pairing *p)
{
    return keeps_ids(p) || p->origins.has_shifted;
}

void tac_pairing_list_new(const tac_pairing *p, tac_new_types *list)
{
    const tac_world *world = tac_match_world(p->match);
    int32_t *ends = tac_allocate((size_t)tac_world_type_count(world), sizeof *ends);
    for (int32_t i = 0; i < p->origins.entities[TAC_ACTUAL].count; i++) {
        const tac_known_entity entity = p->origins.entities[TAC_ACTUAL].items[i];
        if (entity.other) continue;
        if (!ends[entity.type]) {
            tac_new_type first = {.first_tick = entity.tick};
            TAC_LABEL_SET(first.type, tac_world_type_name(world, entity.type));
            TAC_APPEND(*list, first);
            ends[entity.type] = list->count;
        }
        list->items[ends[entity.type] - 1].count++;
    }
    free(ends);
}

/* --- Comparing. */

static tac_entity actual_id(void *context, tac_entity id)
{
    const tac_pairing *p = context;
    return keeps_ids(p) ? id : tac_origins_match(&p->origins, TAC_RECORDED, id);
}

/* An id that was never given, as an edit may write, is compared as it is. */
static tac_entity recorded_id(void *context, tac_entity id)
{
    const tac_pairing *p = context;
    if (keeps_ids(p)) return is_spare(id) ? 0 : id;
    if (!p->origins.has_shifted) return id;
    const tac_known_entity *known = tac_origins_find(&p->origins, TAC_ACTUAL, id);
    return known ? known->other : id;
}

static tac_item_span repack(void *context, int32_t field, tac_item_span recorded,
                            tac_item_span actual)
{
    tac_pairing *p = context;
    return tac_packed_list_translate(&p->translation, field, actual, &recorded);
}

int64_t tac_pairing_diff(tac_pairing *p, const tac_world *recorded, tac_difference *first)
{
    const tac_world *actual = tac_match_world(p->match);
    TAC_ASSERT(recorded->tick == actual->tick);
    const tac_correspondence matches = {p->translation.fields,
                                        p->translation.is_packed,
                                        !tac_pairing_has_shifted(p),
                                        p,
                                        actual_id,
                                        recorded_id,
                                        repack};
    return tac_world_diff_matched(recorded, actual, &matches, first);
}

/* --- Its lifetime. */

static bool start_recorded(tac_pairing *p, const tac_verify_desc *desc)
{
    tac_content *own = tac_bundle_load(tac_replay_bundle(p->replay), desc->natives, NULL);
    if (own && tac_replay_fits(p->replay, own))
        p->recorded = tac_logged_match_of_replay(p->replay, own, desc, (tac_id_chooser){0}, NULL);
    if (!p->recorded) {
        tac_content_destroy(own);
        return false;
    }
    p->recorded->own_content = own;
    tac_match_add_replay(p->recorded, p->replay);
    return true;
}

static bool start(tac_pairing *p, const tac_content *content, const tac_verify_desc *desc,
                  tac_error *error)
{
    if (start_recorded(p, desc)) {
        tac_origins_init(&p->origins, tac_content_rules(p->recorded->own_content),
                         tac_content_rules(content), p->mode == TAC_PAIRING_FOLLOWS_DRIFT);
        if (!take_recorded_tick(p, error)) return false;
    }
    if (!p->reproduces)
        return TAC_FAIL(error, TAC_ERROR_VERSION, "this build cannot run the replay's own game");
    if (p->tick) p->origins.last_shared_id = p->last_known_id;
    tac_origins_open(&p->origins, p->tick);
    if (!run_ahead(p, error)) return false;
    p->match = tac_logged_match_of_replay(
        p->replay, content, desc, (tac_id_chooser){p, keeps_ids(p) ? choose_id : NULL}, error);
    return p->match != NULL;
}

tac_pairing *tac_pairing_create(tac_replay *replay, const tac_content *content,
                                const tac_verify_desc *desc, tac_pairing_mode mode,
                                tac_error *error)
{
    TAC_ASSERT(content);
    tac_pairing *p = TAC_NEW(tac_pairing);
    *p = (tac_pairing){replay, mode, .tick = tac_replay_first_tick(replay)};
    if (!start(p, content, desc, error)) {
        tac_pairing_destroy(p);
        return NULL;
    }
    take_spawns(p, p->match);
    p->match->keeps_order = true;
    tac_match_add_source(p->match, &(tac_command_source){p, gather});
    tac_match_add_observer(p->match, &(tac_observer){p, .after_step = take_spawns});
    p->translation =
        (tac_translation){tac_version_of(content), tac_version_of(p->recorded->own_content),
                          .id_of = recorded_id, .context = p};
    tac_translation_prepare(&p->translation);
    return p;
}

void tac_pairing_destroy(tac_pairing *p)
{
    if (!p) return;
    tac_match_destroy(p->match);
    tac_sim_destroy(p->trial);
    tac_translation_free(&p->translation);
    tac_origins_free(&p->origins);
    tac_match_destroy(p->recorded);
    TAC_FREE(p->unmatched.items, p);
}

tac_match *tac_pairing_match(const tac_pairing *p) { return p->match; }
const tac_world *tac_pairing_recorded_world(const tac_pairing *p) { return recorded_world(p); }
bool tac_pairing_reproduces(const tac_pairing *p) { return p->reproduces; }
