/* Loads any game, lists its commands, lets the computer play it, and prints seat 1's events and
 * view.
 *
 * usage: play GAME_FOLDER [TICKS] */
#include <stdio.h>
#include <stdlib.h>

#include <tactus/disk.h>
#include <tactus/match.h>
#include <tactus/view.h>

static void print_commands(const tac_world *world)
{
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < tac_command_count(world); kind++) {
        printf("command %s", tac_command_name(world, kind));
        const tac_argument *argument = NULL;
        for (int32_t a = 0; (argument = tac_command_argument(world, kind, a)); a++)
            printf(" %s:%s", tac_argument_name(argument),
                   tac_kind_name(tac_argument_kind(argument)));
        puts(tac_command_max_units(world, kind) ? " (to units)" : "");
    }
}

static void print_events(const tac_world *world, const tac_event_list *events)
{
    const int32_t *kinds = tac_event_list_column(events, TAC_EVENTS_KIND);
    const tac_entity *senders = tac_event_list_column(events, TAC_EVENTS_SENDER);
    for (int32_t row = 0; row < tac_event_list_count(events); row++) {
        printf("tick %d: %s from %d", tac_world_tick(world), tac_component_event(world, kinds[row]),
               senders[row]);
        const tac_argument *argument = NULL;
        for (int32_t a = 0; (argument = tac_event_list_argument(events, row, a)); a++) {
            char text[TAC_NAME_SIZE];
            int32_t value = tac_event_list_column(events, TAC_EVENTS_ARGUMENT + a)[row];
            tac_argument_format(world, argument, value, TAC_FORMAT_SHORT, text, sizeof text);
            printf(" %s=%s", tac_argument_name(argument), text);
        }
        puts("");
    }
}

/* Prints each entity, with its plain fields that are not at their defaults. */
static void print_view(const tac_world *world)
{
    for (int32_t type = 1; type < tac_world_type_count(world); type++) {
        int32_t rows = 0;
        const tac_entity *ids = tac_world_ids(world, type, &rows);
        for (int32_t row = 0; row < rows; row++) {
            if (!ids[row]) continue;
            printf("%s %d of seat %d:", tac_world_type_name(world, type), ids[row],
                   tac_world_owners(world, type)[row]);
            for (int32_t field = 0; field < tac_field_count(world); field++) {
                int32_t value = tac_world_get(world, ids[row], field);
                if (!value || value == tac_field_default(world, type, field) ||
                    tac_field_capacity(world, field))
                    continue;
                char text[TAC_NAME_SIZE];
                tac_field_format(world, field, value, TAC_FORMAT_SHORT, text, sizeof text);
                printf(" %s.%s=%s", tac_component_name(world, tac_field_component(world, field)),
                       tac_field_name(world, field), text);
            }
            puts("");
        }
    }
}

static void play(tac_match *match, long ticks)
{
    const tac_world *world = tac_match_world(match);
    tac_view *view = tac_view_create(world, 1);
    tac_event_list *events = tac_event_list_create();
    for (int32_t seat = 1; seat <= tac_world_seat_count(world); seat++)
        tac_match_set_computer(match, seat, 0);
    while (tac_world_tick(world) < ticks && !tac_world_ended(world) &&
           tac_match_step(match, NULL)) {
        tac_event_list_read(events, tac_view_update(view, world));
        print_events(world, events);
    }
    printf("seat 1's view at tick %d:\n", tac_world_tick(world));
    print_view(tac_view_update(view, world));
    tac_event_list_destroy(events);
    tac_view_destroy(view);
}

int main(int argc, char **argv)
{
    tac_error error = {TAC_ERROR_USAGE, "usage: play GAME_FOLDER [TICKS]"};
    tac_content *content = argc > 1 ? tac_content_load_path(argv[1], NULL, 0, NULL, &error) : NULL;
    tac_match *match = NULL;
    if (content) {
        print_commands(tac_content_empty_world(content));
        int32_t seats = tac_content_min_seats(content);
        if (!seats && tac_content_max_seats(content)) seats = 1;
        match = tac_match_create(&(tac_sim_desc){.content = content, .seed = 1, .seats = seats},
                                 &error);
    }
    bool is_ready = match != NULL;
    if (is_ready)
        play(match, argc > 2 ? strtol(argv[2], NULL, 10) : 1000);
    else
        fprintf(stderr, "%s\n", error.message);
    tac_match_destroy(match);
    tac_content_destroy(content);
    return !is_ready;
}
