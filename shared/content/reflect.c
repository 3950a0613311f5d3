/* The public API's questions about content, and its handle for a bundle. */
#include <string.h>

#include "base/fixed.h"
#include "content/content.h"
#include "content/expr/model.h"
#include "logic/terrain.h"

tac_bundle *tac_bundle_create(const tac_file *files, int32_t count)
{
    tac_bundle *bundle = TAC_NEW(tac_bundle);
    bundle->scenario = "";
    for (int32_t i = 0; i < count; i++) TAC_APPEND(bundle->files, files[i]);
    return bundle;
}

size_t tac_bundle_write(const tac_bundle *bundle, void *out, size_t size)
{
    tac_buffer bytes = {0};
    tac_pack_array(&bytes, 1);
    tac_bundle_pack(bundle, &bytes);
    size_t needed = bytes.size;
    if (needed <= size) memcpy(out, bytes.data, needed);
    tac_buffer_free(&bytes);
    return needed;
}

tac_bundle *tac_bundle_read(tac_bytes bytes, tac_error *error)
{
    tac_unpacker unpacker = {0};
    tac_bundle *bundle = TAC_NEW(tac_bundle);
    tac_items items = tac_unpack(&unpacker, bytes, TAC_MAX_PACKED_OBJECTS);
    tac_bundle_unpack(bundle, &items);
    bool is_whole = !unpacker.failed;
    tac_unpacker_free(&unpacker);
    if (is_whole) return bundle;
    tac_bundle_destroy(bundle);
    tac_error_set(error, TAC_ERROR_MALFORMED, "the game's files are malformed");
    return NULL;
}

void tac_bundle_destroy(tac_bundle *bundle)
{
    if (bundle) tac_bundle_free(bundle);
    free(bundle);
}

const tac_world *tac_content_empty_world(const tac_content *content)
{
    return tac_content_schema(content)->empty_world;
}

int32_t tac_content_min_seats(const tac_content *content)
{
    return tac_content_model(content)->min_seats;
}
int32_t tac_content_max_seats(const tac_content *content)
{
    return tac_content_model(content)->max_seats;
}

bool tac_content_generates_map(const tac_content *content)
{
    const tac_map_rule *map = tac_content_rules(content)->map;
    return map && map->recipe;
}

const tac_argument *tac_content_event_argument(const tac_content *content, int32_t component,
                                               int32_t index)
{
    const tac_rules *rules = tac_content_rules(content);
    for (int32_t e = 0; index >= 0 && e < rules->event_count; e++) {
        const tac_event_rule *event = &rules->events[e];
        if (tac_field_component(tac_content_empty_world(content), event->first_field) == component)
            return index < event->argument_count ? &event->arguments[index] : NULL;
    }
    return NULL;
}

tac_prediction tac_content_prediction(const tac_content *content)
{
    return tac_content_rules(content)->prediction.settings;
}

bool tac_content_takes_teams(const tac_content *content)
{
    return tac_content_rules(content)->team_field >= 0;
}

int32_t tac_content_team(const tac_content *content, int32_t seat)
{
    const tac_rules *rules = tac_content_rules(content);
    return seat >= 1 && seat <= rules->team_count ? rules->teams[seat - 1] : 0;
}

const char *tac_content_level_name(const tac_content *content, int32_t level)
{
    const tac_computer *computer = &tac_content_rules(content)->computer;
    return level >= 1 && level <= computer->level_count ? computer->levels[level - 1].name : NULL;
}

/* A level by its name or its number, as that number; or 0. */
static int32_t find_level(const tac_content *content, const char *name, tac_error *error)
{
    const tac_computer *computer = &tac_content_rules(content)->computer;
    int32_t number = 0;
    if (tac_int_parse(name, strlen(name), &number) && number >= 1 &&
        number <= computer->level_count)
        return number;
    number = tac_model_find(tac_content_model(content), TAC_NAMES_LEVEL, name) + 1;
    if (number) return number;
    tac_buffer names = {0};
    for (int32_t i = 0; i < computer->level_count; i++)
        tac_buffer_print(&names, "%s%s (%d)", i ? ", " : "", computer->levels[i].name, i + 1);
    if (computer->level_count)
        tac_error_set(error, TAC_ERROR_USAGE, "there is no level '%s'; there are: %s", name,
                      tac_buffer_text(&names));
    else
        tac_error_set(
            error, TAC_ERROR_USAGE,
            "the game has no <computer>, so its computer seats play at random and have no levels");
    tac_buffer_free(&names);
    return 0;
}

bool tac_content_parse_levels(const tac_content *content, const char *text, int32_t *levels,
                              int32_t count, tac_error *error)
{
    tac_arena arena = {0};
    const tac_computer *computer = &tac_content_rules(content)->computer;
    int32_t level = computer->level_count ? computer->usual + 1 : 0;
    bool known = true;
    for (int32_t i = 0; known && (i < count || text); i++) {
        if (text) {
            size_t length = strcspn(text, ",");
            level = find_level(content, tac_arena_text(&arena, text, length), error);
            known = level;
            text = text[length] ? text + length + 1 : NULL;
        }
        if (i < count) levels[i] = level;
    }
    tac_arena_free(&arena);
    return known;
}

const char *tac_content_stage_name(const tac_content *content, int32_t stage)
{
    const tac_rules *rules = tac_content_rules(content);
    if (stage == 0) return "commands";
    if (stage == rules->stage_count + 1) return "removals and spawns";
    return stage > 0 && stage <= rules->stage_count ? rules->stages[stage - 1].name : NULL;
}

const char *tac_content_stage_phase(const tac_content *content, int32_t stage)
{
    static const char *const names[] = {"sensing", "deciders", "behaviours", "movement", "events"};
    const tac_rules *rules = tac_content_rules(content);
    if (stage < 1 || stage > rules->stage_count) return tac_content_stage_name(content, stage);
    return names[rules->stages[stage - 1].phase - TAC_PHASE_SENSING];
}
