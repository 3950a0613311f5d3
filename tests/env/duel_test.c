/* The rules of the game duel, and its masks. */
#include "trial.h"

#include <tactus/match.h>

/* Pieces 3 to 6 are the deposits, 7 and 8 the bases, and 9 and 10 the workers. */
static void give(tac_sim *sim, const char *command, int32_t ticks)
{
    const char *refusal = step_script(sim, 1, command);
    cr_assert_null(refusal, "%s: %s", command, refusal);
    run_ticks(sim, ticks - 2);
    EXPECT(sim, "count(p in Task where p.owner = 1 and p.Task.job != idle) = 1");
    run_ticks(sim, 1);
    EXPECT(sim, "count(p in Task where p.owner = 1 and p.Task.job != idle) = 0");
}

Test(duel, each_job_takes_its_time)
{
    tac_sim *sim = start_sim(load_shipped("duel", NULL, NULL), 1, 2);
    give(sim, "harvest way=west units=9", 20);
    EXPECT(sim, "entity(9).Ore.amount = 1 and sum(d in deposit, d.Ore.amount) = 99");
    cr_assert_str_eq(step_script(sim, 1, "harvest way=west units=9"), "its hands are full");
    cr_assert_str_eq(step_script(sim, 1, "step way=west units=9"), "that cell is taken");
    give(sim, "step way=east units=9", 10);
    EXPECT(sim, "entity(9).Position.xy = vector(2.5, 1.5)");
    give(sim, "deliver way=south units=9", 10);
    EXPECT(sim, "seat(1).Stock.ore = 6 and entity(9).Ore.amount = 0");
    give(sim, "produce kind=barracks way=east units=9", 200);
    cr_assert_str_eq(step_script(sim, 1, "make kind=light units=11"), "there is not enough ore");
    cr_assert_str_eq(step_script(sim, 1, "make kind=light units=7"), "it cannot make that");
    give(sim, "make kind=worker units=7", 50);
    EXPECT(sim, "seat(1).Stock.ore = 0 and count(w in worker where w.owner = 1) = 2");
    end_sim(sim);
}

Test(duel, a_unit_that_is_told_to_fight_wins_against_nobody)
{
    tac_sim *sim = start_sim(load_shipped("duel", NULL, "minutes=1"), 1, 2);
    cr_assert_null(step_script(sim, 1, "attack target=8 units=9"));
    run_ticks(sim, 600);
    EXPECT(sim, "world.Match.winner = 1 and seat(1).Tally.hits = 11");
    tac_sim *idle = start_sim(tac_sim_content(sim), 1, 2);
    run_ticks(idle, 1199);
    EXPECT(idle, "not world.Match.ended");
    run_ticks(idle, 1);
    EXPECT(idle, "world.Match.ended and world.Match.winner = 0");
    tac_sim_destroy(idle);
    end_sim(sim);
}

Test(duel, the_board_always_agrees_with_the_pieces)
{
    for (const char *const *seats = (const char *const[]){"ar", "ac", NULL}; *seats; seats++) {
        trial t = trial_start(load_shipped("duel", NULL, "ore=30"), NULL, *seats,
                              (tac_env_batch_desc){0});
        for (int32_t i = 0; i < 100; i++) {
            trial_play(&t, 23);
            EXPECT(tac_env_batch_sim(t.batch, 0),
                   "count(p in Piece where mark(p.Piece.cell) != mark_of(p.owner, p.type) or "
                   "cell_at(p.Position.xy) != p.Piece.cell or piece_in(p.Piece.cell) != p) = 0 and "
                   "count(m in world.Board.marks where m > 0) = 104 + count(p in Piece) and "
                   "count(m in world.Board.marks where m < 0) = count(p in Task where p.Task.job = "
                   "moving or p.Task.job = producing) and "
                   "count(s in player where s.Stock.ore < 0) = 0");
        }
        trial_end(&t);
    }
}

/* The choices in the order that docs/duel.md gives. */
static tac_command command_of(const tac_world *world, int32_t choice)
{
    static const char *const jobs[] = {"step", "harvest", "deliver"};
    static const char *const kinds[] = {"barracks", "base", "heavy", "light", "ranged", "worker"};
    if (choice < 13)
        return (tac_command){
            tac_command_kind(world, jobs[(choice - 1) / 4]), 1, 0, 1, {(choice - 1) % 4}};
    if (choice < 37)
        return (tac_command){tac_command_kind(world, "produce"),
                             1,
                             0,
                             2,
                             {tac_world_type(world, kinds[(choice - 13) / 4]), (choice - 13) % 4}};
    return (tac_command){
        tac_command_kind(world, "strike"), 1, 0, 2, {(choice - 37) / 7 - 3, (choice - 37) % 7 - 3}};
}

Test(duel, a_choice_is_allowed_exactly_if_the_game_accepts_it)
{
    enum { CHOICES = 86 };
    trial t = trial_start(load_shipped("duel", NULL, "ore=60"), NULL, "ac",
                          (tac_env_batch_desc){.seed = 3});
    const tac_world *world = trial_world(&t, 0);
    const int32_t cell_field = tac_world_field(world, "Piece.cell");
    const int32_t job_field = tac_world_field(world, "Task.job");
    tac_sim *copy = tac_sim_create_empty(t.content, false);
    int32_t accepted[8] = {0};
    cr_assert_eq(t.layout->groups->choice_count, CHOICES);
    for (int32_t step = 0; step < 1200; step++, trial_play(&t, 1)) {
        tac_entity ids[256];
        tac_world_entities(world, ids);
        for (int32_t i = 0; i < tac_world_entity_count(world); i++) {
            const int32_t cell = tac_world_get(world, ids[i], cell_field);
            const bool is_busy = tac_world_get(world, ids[i], job_field);
            if (!cell || tac_world_owner(world, ids[i]) != 1 || (is_busy && step % 100)) continue;
            tac_sim_copy(copy, tac_env_batch_sim(t.batch, 0));
            for (int32_t choice = 1; choice < CHOICES; choice++) {
                tac_command command = command_of(world, choice);
                command.units = &ids[i];
                command.unit_count = 1;
                tac_sim_run_stage(copy, 0, &command, 1);
                const bool is_accepted = !tac_sim_refusal(copy, 0);
                if (t.out.masks[((cell / 20 - 1) * 16 + cell % 20) * CHOICES + choice] !=
                    is_accepted)
                    cr_assert_fail("step %d, choice %d", step, choice);
                accepted[command.kind] += is_accepted;
                if (is_accepted) tac_sim_copy(copy, tac_env_batch_sim(t.batch, 0));
            }
        }
    }
    for (int32_t kind = TAC_COMMAND_FIRST_DECLARED; kind < TAC_COMMAND_FIRST_DECLARED + 5; kind++)
        cr_assert_gt(accepted[kind], 0, "%s was never allowed", tac_command_name(world, kind));
    tac_sim_destroy(copy);
    trial_end(&t);
}

Test(duel, each_level_beats_the_one_below)
{
    tac_content *content = load_shipped("duel", NULL, NULL);
    for (int32_t i = 0; i < 4; i++) {
        const int32_t stronger = 1 + i % 2;
        tac_match *match = tac_match_create(&(tac_sim_desc){content, 1, 2}, NULL);
        tac_match_set_computer(match, stronger, 2 + i / 2);
        tac_match_set_computer(match, 3 - stronger, 1 + i / 2);
        while (!tac_world_ended(tac_match_world(match))) tac_match_step(match, NULL);
        cr_assert_eq(tac_world_winner(tac_match_world(match)), stronger, "case %d", i);
        cr_assert_null(tac_match_poll(match));
        tac_match_destroy(match);
    }
    tac_content_destroy(content);
}
