/* The components that have a meaning to the engine: how the loader marks them in the schema, and
 * how a stored schema gets the same marks. */
#include <criterion/criterion.h>
#include <string.h>

#include "logic/revision.h"
#include "support/game.h"
#include "world/fog.h"
#include <tactus/kit.h>

/* With places for the game's own components, and for those of the type. */
static const char game[] =
    "<game><components>%s</components><events><event name='flip' presentation='true'/></events>"
    "<goap name='event-planner'/><types><type name='card'>%s</type></types>"
    "<scenario name='s'><spawn type='card' name='ace'/></scenario></game>";

static const char own_seen[] =
    "<component name='Seen'><field name='hidden' type='int' send='none' default='3'/>"
    "<field name='hidden_high' type='int' send='none'/></component>";

static tac_content *try_game(const char *components, const char *parts, tac_content_desc desc,
                             tac_error *error)
{
    tac_buffer xml = {0};
    tac_buffer_print(&xml, game, components, parts);
    tac_content *content = try_xml(tac_buffer_text(&xml), desc, error);
    tac_buffer_free(&xml);
    return content;
}

/* The schema must have the same marks once it has been stored and read. `items` is the length of
 * the stored array, which is 7 if it states the fog field, and 8 if it states `secrets` too. */
static void expect_stored(const tac_schema *schema, int items)
{
    tac_buffer bytes = {0};
    tac_schema_write(schema, &bytes);
    cr_assert_eq(bytes.data[0], 0x90 + items);
    tac_schema *read = tac_schema_read(tac_buffer_bytes(&bytes), NULL);
    cr_assert_eq(read->has_fog, schema->has_fog);
    cr_assert(!schema->has_fog || read->fog_field == schema->fog_field);
    cr_assert_eq(read->names_component, schema->names_component);
    cr_assert_eq(read->team_field, schema->team_field);
    cr_assert_arr_eq(read->position, schema->position, sizeof schema->position);
    for (int32_t c = 0; c < schema->components.count; c++) {
        bool is_flip = !strcmp(schema->components.items[c].name, "event-flip");
        const char *events[] = {schema->components.items[c].event, read->components.items[c].event};
        for (int i = 0; i < 2; i++) cr_assert(is_flip ? !strcmp(events[i], "flip") : !events[i]);
    }
    tac_schema_destroy(read);
    tac_buffer_free(&bytes);
}

/* Whether seat 1 sees the ace at tick 0. The rules and the seat's view must agree. */
static bool shows_ace(tac_content *content)
{
    tac_sim *sim = start_sim(content, 1, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_world *view = tac_world_create(world->schema);
    tac_world_project(view, world, tac_view_filter_of_seat(world->schema, 1));
    bool shown = tac_world_type_of(view, tac_world_named(world, "ace"));
    EXPECT(sim, shown ? "sees(1, @ace)" : "not sees(1, @ace)");
    tac_world_destroy(view);
    end_sim(sim);
    return shown;
}

Test(roles, of_the_built_ins_are_marked_and_add_nothing_to_a_stored_schema)
{
    tac_content *content = try_game("", "<component class='Seen'/><component class='Team'/>",
                                    (tac_content_desc){0}, NULL);
    const tac_schema *schema = tac_content_schema(content);
    int32_t position = tac_schema_component(schema, "Position");
    cr_assert_str_eq(schema->fields.items[schema->fog_field].name, "hidden");
    cr_assert_str_eq(schema->fields.items[schema->team_field].name, "number");
    cr_assert_str_eq(schema->components.items[schema->names_component].name, "Named");
    cr_assert_eq(schema->position[0], tac_schema_field(schema, position, "x"));
    cr_assert_eq(schema->position[1], tac_schema_field(schema, position, "y"));
    expect_stored(schema, 6);
    cr_assert_not(shows_ace(content));
}

Test(roles, a_games_own_position_counts_only_if_it_holds_two_fixed_values)
{
    for (int usable = 0; usable < 2; usable++) {
        tac_content *content =
            try_game(usable ? "<component name='Position'><field name='y' type='fixed'/><field "
                              "name='x' type='fixed'/></component>"
                            : "<component name='Position'><field name='x' type='fixed'/><field "
                              "name='y' type='int'/></component>",
                     "<component class='Position'/>", (tac_content_desc){0}, NULL);
        const tac_schema *schema = tac_content_schema(content);
        cr_assert(usable ? schema->position[0] == schema->position[1] + 1
                         : schema->position[0] < 0 && schema->position[1] < 0);
        expect_stored(schema, 8);
        tac_content_destroy(content);
    }
}

Test(roles, a_games_own_seen_brings_no_fog)
{
    tac_content *content =
        try_game(own_seen, "<component class='Seen'/>", (tac_content_desc){0}, NULL);
    const tac_schema *schema = tac_content_schema(content);
    cr_assert_not(schema->has_fog);
    cr_assert_lt(
        tac_schema_field(schema, tac_schema_component(schema, "event-flip"), TAC_HIDDEN_EVENTS), 0);
    expect_stored(schema, 7);
    cr_assert(shows_ace(content));
}

Test(roles, a_games_own_seen_still_brings_fog_to_a_replay_of_release_1_0)
{
    tac_content *content = try_game(own_seen, "<component class='Seen'/>",
                                    (tac_content_desc){.rules_revision = TAC_RULES_1_0}, NULL);
    const tac_schema *schema = tac_content_schema(content);
    cr_assert_geq(
        tac_schema_field(schema, tac_schema_component(schema, "event-flip"), TAC_HIDDEN_EVENTS), 0);
    expect_stored(schema, 6);
    cr_assert_not(shows_ace(content));
}

Test(roles, a_native_of_any_name_may_hide_entities)
{
    tac_field_desc fields[] = {{"hidden", TAC_INT, 1, .send = TAC_SEND_NONE},
                               {"hidden_high", TAC_INT, .send = TAC_SEND_NONE}};
    const tac_component_desc cloak = {"Cloak", .fields = fields, .field_count = 2,
                                      .hides_entities = true};
    const tac_component_desc *natives[64] = {&cloak};
    for (int32_t i = 0; i < tac_kit().count; i++) natives[i + 1] = tac_kit().items[i];
    tac_content_desc desc = {.natives = {natives, tac_kit().count + 1}};
    tac_content *content = try_game("", "<component class='Cloak'/>", desc, NULL);
    expect_stored(tac_content_schema(content), 7);
    cr_assert_not(shows_ace(content));

    tac_error error = {0};
    cr_assert_null(
        try_game("", "<component class='Cloak'/><component class='Seen'/>", desc, &error));
    cr_assert(strstr(error.message, "both Cloak and Seen hide entities"), "%s", error.message);
    fields[1].send = TAC_SEND_ALL;
    cr_assert_null(try_game("", "", desc, &error));
    cr_assert(strstr(error.message, "Cloak: it hides entities, so its first fields"), "%s",
              error.message);
}
