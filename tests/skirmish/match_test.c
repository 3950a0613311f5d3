/* Whole matches of skirmish between computer players. */
#include <criterion/criterion.h>
#include <string.h>

#include "support/game.h"
#include "world/delta.h"
#include "world/hash.h"
#include <tactus/match.h>

enum { EASY = 1, NORMAL, HARD };

static int64_t total_of(const tac_world *world, const char *name)
{
    int64_t total = 0;
    for (int32_t type = 1; type < tac_world_type_count(world); type++) {
        tac_values found = tac_world_values(world, type, tac_world_field(world, name));
        for (int32_t row = 0; found.values && row < world->tables[type].rows; row++) {
            cr_assert_geq(found.values[row], 0, "%s at tick %d", name, world->tick);
            total += found.values[row];
        }
    }
    return total;
}

static int64_t all_resources(const tac_world *world)
{
    return total_of(world, "Source.amount") + total_of(world, "Pack.amount") +
           total_of(world, "Stock.gold") + total_of(world, "Stock.wood") +
           total_of(world, "Tally.spent") + total_of(world, "Tally.dropped") +
           total_of(world, "Tally.sold") - total_of(world, "Tally.bought") -
           total_of(world, "Tally.plundered");
}

static void play_tick(tac_sim *sim, tac_player *const *players, tac_commands *commands)
{
    tac_commands_clear(commands);
    for (int32_t s = 0; s < tac_world_seat_count(tac_sim_world(sim)); s++)
        if (players[s]) tac_player_think(players[s], tac_sim_world(sim), commands);
    tac_sim_step(sim, commands->items, commands->count);
}

Test(skirmish, hard_beats_easy_and_resources_are_conserved)
{
    tac_sim *sim = start_sim(load_shipped("skirmish", "fords", NULL), 6, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_player *players[] = {tac_player_create(tac_sim_content(sim), 1, 6, EASY),
                             tac_player_create(tac_sim_content(sim), 2, 6, HARD)};
    tac_commands commands = {0};
    int64_t resources = all_resources(world);
    while (!tac_world_ended(world) && world->tick < 30000) {
        play_tick(sim, players, &commands);
        if (world->tick % 7 == 0)
            cr_assert_eq(all_resources(world), resources, "at tick %d", world->tick);
    }
    cr_assert_eq(tac_world_winner(world), 2);
    EXPECT(sim, "seat(2).Summary.victor and not seat(1).Summary.victor and "
                "seat(2).Summary.gathered > 5000");
    EXPECT(sim, "seat(1).Tally.dropped > 0 and seat(2).Summary.killed > 10 and "
                "length(seat(2).Upgrades.done) >= 2");
    for (int s = 0; s < 2; s++) tac_player_destroy(players[s]);
    tac_commands_free(&commands);
    end_sim(sim);
}

/* They start with more gold than wood, so they have a reason to trade. */
Test(skirmish, the_computer_of_either_faction_uses_everything_and_spends_what_it_has)
{
    tac_sim *sim =
        start_sim(load_shipped("skirmish", "fords", "gold=3000 faction=kingdom,clans"), 3, 2);
    const tac_world *world = tac_sim_world(sim);
    tac_player *players[2];
    for (int32_t s = 0; s < 2; s++)
        players[s] = tac_player_create(tac_sim_content(sim), s + 1, 3, NORMAL);
    tac_commands commands = {0};
    const int64_t resources = all_resources(world);
    static const char *const kinds[] = {"market",   "gate",      "crossbowman",
                                        "catapult", "berserker", "ram"};
    const uint32_t all = (1U << TAC_COUNT(kinds)) - 1;
    for (uint32_t seen = 0; seen != all;) {
        cr_assert(world->tick < 16000 && !tac_world_ended(world),
                  "the kinds that were made are %#x", seen);
        for (int32_t i = 0; i < 100; i++) play_tick(sim, players, &commands);
        for (int32_t k = 0; k < TAC_COUNT(kinds); k++)
            if (world->tables[tac_world_type(world, kinds[k])].alive) seen |= 1U << k;
    }
    cr_assert_eq(all_resources(world), resources);
    EXPECT(sim, "count(p in player where p.Tally.bought > 0 and "
                "p.Stock.gold + p.Stock.wood < p.Tally.gathered / 8) = 2");
    EXPECT(sim, "count(p in player where count(w in gate where w.owner = p.owner) >= 4 and "
                "count(w in Wall where w.owner = p.owner and w.Building.work = 0) >= 20) = 2");
    for (int s = 0; s < 2; s++) tac_player_destroy(players[s]);
    tac_commands_free(&commands);
    end_sim(sim);
}

/* Random players give every command, with any arguments. */
Test(skirmish, resources_are_conserved_under_random_commands)
{
    tac_sim *sim = start_sim(load_shipped("skirmish", "crossroads", "gold=5000 wood=5000"), 2, 4);
    const tac_world *world = tac_sim_world(sim);
    tac_player *players[4] = {0};
    for (int32_t s = 0; s < 4; s++) players[s] = tac_player_create(NULL, s + 1, 2, 0);
    tac_commands commands = {0};
    int64_t resources = all_resources(world);
    int64_t most_spent = 0; /* they also cancel, so what stays spent at the end is chance */
    while (world->tick < 3000) {
        tac_commands_clear(&commands);
        for (int32_t s = 0; s < 4; s++) tac_player_think(players[s], world, &commands);
        for (tac_command *c = commands.items; c && c < commands.items + commands.count; c++)
            for (int32_t a = 0, axis = 0; a < c->argument_count; a++)
                if (world->schema->commands.items[c->kind].arguments[a].kind == TAC_FIXED)
                    c->arguments[a] =
                        value_of(sim, c->units[0], axis++ ? "Position.y" : "Position.x") +
                        c->arguments[a] % (6 * TAC_ONE);
        tac_sim_step(sim, commands.items, commands.count);
        cr_assert_eq(all_resources(world), resources, "at tick %d", world->tick);
        if (total_of(world, "Tally.spent") > most_spent)
            most_spent = total_of(world, "Tally.spent");
    }
    cr_assert_gt(most_spent, 1400);
    for (int s = 0; s < 4; s++) tac_player_destroy(players[s]);
    tac_commands_free(&commands);
    end_sim(sim);
}

static void assert_same(const tac_commands *a, const tac_commands *b, int32_t tick)
{
    tac_buffer bytes[2] = {0};
    for (int32_t i = 0; i < a->count; i++) tac_command_pack(&a->items[i], &bytes[0]);
    for (int32_t i = 0; i < b->count; i++) tac_command_pack(&b->items[i], &bytes[1]);
    cr_assert(bytes[0].size == bytes[1].size &&
                  (!bytes[0].size || !memcmp(bytes[0].data, bytes[1].data, bytes[0].size)),
              "at tick %d", tick);
    for (int i = 0; i < 2; i++) tac_buffer_free(&bytes[i]);
}

/* So it cannot be reading anything that its seat is not sent. */
Test(skirmish, a_computer_plays_the_same_from_a_fogged_mirror_whose_hash_holds)
{
    tac_sim *sim =
        start_sim(load_shipped("skirmish", NULL, "gold=3000 wood=3000 teams=1,2,1"), 3, 3);
    const tac_content *content = tac_sim_content(sim);
    const tac_world *world = tac_sim_world(sim);
    tac_view_filter sight = tac_view_filter_of_seat(world->schema, 1);
    tac_player *players[] = {
        tac_player_create(content, 1, 3, HARD), tac_player_create(content, 2, 3, HARD),
        tac_player_create(content, 3, 3, EASY), tac_player_create(content, 1, 3, HARD)};
    tac_world *mirror = tac_world_create(world->schema);
    tac_delta_writer *view = tac_delta_writer_create(world, sight);
    tac_hasher hashers[2] = {0};
    tac_commands commands[2] = {0};
    tac_buffer bytes = {0};
    tac_snapshot_write(world, sight, &bytes);
    cr_assert(tac_snapshot_restore(mirror, tac_buffer_bytes(&bytes), NULL));
    while (world->tick < 4000) {
        for (int i = 0; i < 2; i++) {
            tac_commands_clear(&commands[i]);
            tac_player_think(players[i ? 3 : 0], i ? mirror : world, &commands[i]);
        }
        assert_same(&commands[0], &commands[1], world->tick);
        for (int s = 1; s < 3; s++) tac_player_think(players[s], world, &commands[0]);
        tac_sim_step(sim, commands[0].items, commands[0].count);
        bytes.size = 0;
        tac_delta_writer_advance(view, world, &bytes);
        cr_assert(tac_delta_apply(mirror, tac_buffer_bytes(&bytes), NULL));
        cr_assert_eq(tac_world_hash(mirror, sight, &hashers[0]),
                     tac_world_hash(world, sight, &hashers[1]), "at tick %d", world->tick);
    }
    cr_assert_lt(mirror->entity_count, world->entity_count - 30);
    EXPECT(sim,
           "count(u in Soldier where u.owner = 1) >= 5 and length(seat(1).LastSeen.records) > 0");
    for (int i = 0; i < 4; i++) tac_player_destroy(players[i]);
    for (int i = 0; i < 2; i++) {
        tac_hasher_free(&hashers[i]);
        tac_commands_free(&commands[i]);
    }
    tac_buffer_free(&bytes);
    tac_delta_writer_destroy(view);
    tac_world_destroy(mirror);
    end_sim(sim);
}

Test(skirmish, a_computer_takes_over_a_seat_in_mid_match)
{
    tac_sim *sim = start_sim(load_shipped("skirmish", NULL, NULL), 4, 2);
    tac_player *players[2] = {0};
    tac_commands commands = {0};
    const char *const progress[] = {
        "count(b in barracks where b.owner = 2) = 1 and count(u in Soldier) < 6",
        "count(b in barracks where b.owner = 2) >= 2 and count(u in Soldier) >= 6"};
    for (int turn = 0; turn < 2; turn++) {
        players[1] = tac_player_create(tac_sim_content(sim), 2, 4, turn ? HARD : EASY);
        for (int32_t i = 0; i < 2500; i++) play_tick(sim, players, &commands);
        EXPECT(sim, progress[turn]);
        tac_player_destroy(players[1]);
    }
    tac_commands_free(&commands);
    end_sim(sim);
}
