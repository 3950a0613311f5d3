/* A predicting client with no network. */
#include "client.h"

#include "base/arrays.h"
#include "content/content.h"
#include <tactus/script.h>

static void verify(client *c, const tac_commands *ran)
{
    const tac_world *seen = tac_view_update(c->view, c->truth);
    tac_event_list *events = tac_event_list_create();
    tac_event_list_read(events, seen);
    c->true_events += tac_event_list_count(events);
    tac_event_list_destroy(events);
    if (c->from_view)
        cr_assert(tac_predictor_verify_view(c->predictor, seen, ran, NULL));
    else
        tac_predictor_verify_match(c->predictor, c->server);
}

client *client_create(tac_content *content, uint64_t seed, int32_t seats, bool from_view)
{
    client *c = TAC_NEW(client);
    c->content = content;
    c->server = start_match(content, seed, seats);
    c->truth = tac_match_world(c->server);
    c->view = tac_view_create(c->truth, 1);
    c->from_view = from_view;
    if (from_view && tac_content_schema(content)->has_secrets) {
        tac_bundle bundle = {0};
        tac_content_make_public(content, &bundle);
        c->public_content = tac_bundle_load(&bundle, tac_kit(), NULL);
        cr_assert(c->public_content);
        tac_bundle_free(&bundle);
    }
    c->predictor = tac_predictor_create(
        &(tac_predictor_desc){c->public_content ? c->public_content : content, 1, from_view});
    verify(c, NULL);
    return c;
}

int32_t client_count(const client *c, tac_predictor_column column)
{
    int32_t count = 0;
    tac_predictor_read(c->predictor, column, &count);
    return count;
}

int32_t client_value(const client *c, tac_predictor_column column, int32_t row)
{
    int32_t count = 0;
    const int32_t *values = tac_predictor_read(c->predictor, column, &count);
    if (row >= count) cr_assert_fail("column %d has no row %d", column, row);
    return values[row];
}

static void settle(client *c, tac_predictor_column column, fate outcome, int32_t *total)
{
    for (int32_t i = 0; i < client_count(c, column); i++, ++*total) {
        int32_t serial = client_value(c, column, i);
        if (serial < 1 || serial > c->fates.count || c->fates.items[serial - 1] != SHOWN)
            cr_assert_fail("event %d is settled, but is not open", serial);
        c->fates.items[serial - 1] = (int32_t)outcome;
    }
}

static void read_results(client *c)
{
    for (int32_t i = 0; i < tac_event_list_count(tac_predictor_events(c->predictor)); i++) {
        int32_t serial = client_value(c, TAC_PREDICTOR_EVENT_SERIAL, i);
        if (serial && serial != c->fates.count + 1) cr_assert_fail("event %d is not new", serial);
        if (serial) TAC_APPEND(c->fates, SHOWN);
        c->unpredicted += !serial;
    }
    settle(c, TAC_PREDICTOR_CONFIRMED, CONFIRMED, &c->confirmed);
    settle(c, TAC_PREDICTOR_CANCELLED, CANCELLED, &c->cancelled);
}

void client_destroy(client *c)
{
    tac_predictor_finish(c->predictor);
    read_results(c);
    cr_assert_eq(c->confirmed + c->cancelled, c->fates.count);
    cr_assert_eq(c->confirmed + c->unpredicted, c->true_events, "%d confirmed and %d others, of %d",
                 c->confirmed, c->unpredicted, c->true_events);
    tac_predictor_destroy(c->predictor);
    tac_view_destroy(c->view);
    tac_match_destroy(c->server);
    tac_content_destroy(c->content);
    tac_content_destroy(c->public_content);
    tac_commands_free(&c->pending);
    TAC_FREE(c->meant.items, c->real.items, c->fates.items, c);
}

void client_add(client *c, const tac_command *command, int32_t meant, int32_t real)
{
    int32_t latest = c->real.count ? c->real.items[c->real.count - 1] : 0;
    tac_commands_add(&c->pending, command);
    TAC_APPEND(c->meant, meant);
    TAC_APPEND(c->real, tac_max(real, latest));
}

static tac_commands parse(const client *c, int32_t seat, const char *text)
{
    tac_commands commands = {0};
    tac_error error;
    cr_assert(tac_commands_parse(&commands, c->truth, seat,
                                 (tac_bytes){(const uint8_t *)text, strlen(text)}, &error),
              "%s", error.message);
    return commands;
}

void client_give(client *c, const char *text, int32_t meant, int32_t real)
{
    tac_commands commands = parse(c, 1, text);
    for (int32_t i = 0; i < commands.count; i++) client_add(c, &commands.items[i], meant, real);
    tac_commands_free(&commands);
}

void client_rival(client *c, int32_t seat, const char *text)
{
    tac_commands commands = parse(c, seat, text);
    for (int32_t i = 0; i < commands.count; i++) tac_match_give(c->server, &commands.items[i]);
    tac_commands_free(&commands);
}

void client_verify_to(client *c, int32_t tick)
{
    while (c->truth->tick < tick) {
        tac_commands ran = {0};
        tac_commands later = {0};
        for (int32_t i = 0; i < c->pending.count; i++) {
            bool is_due = c->real.items[i] <= c->truth->tick + 1;
            if (is_due) tac_match_give(c->server, &c->pending.items[i]);
            c->meant.items[later.count] = c->meant.items[i];
            c->real.items[later.count] = c->real.items[i];
            tac_commands_add(is_due ? &ran : &later, &c->pending.items[i]);
        }
        tac_commands_free(&c->pending);
        c->pending = later;
        c->meant.count = c->real.count = later.count;
        tac_match_step(c->server, NULL);
        verify(c, &ran);
        tac_commands_free(&ran);
    }
}

const tac_world *client_predict(client *c, int32_t tick)
{
    c->predicted = tac_predictor_predict(c->predictor, tick, &c->pending, c->meant.items);
    read_results(c);
    return c->predicted;
}

int32_t client_key(const client *c, tac_entity entity)
{
    int32_t key = 0;
    tac_predictor_keys(c->predictor, &entity, 1, &key);
    return key;
}

tac_entity find_owned(const tac_world *world, const char *type, int32_t owner, int32_t n)
{
    tac_entity *ids = tac_allocate((size_t)world->entity_count + 1, sizeof *ids);
    tac_world_entities(world, ids);
    const tac_entity *id = ids;
    while (*id && (tac_world_type_of(world, *id) != tac_world_type(world, type) ||
                   tac_world_owner(world, *id) != owner || n--))
        id++;
    tac_entity found = *id;
    free(ids);
    return found;
}
