/* Steps a match of zombies from a loop of its own, reads its columns, and records it.
 *
 * usage: step ZOMBIES_FOLDER REPLAY */
#include <inttypes.h>
#include <stdio.h>

#include <tactus/disk.h>
#include <tactus/fixed.h>
#include <tactus/kit.h>

static void print_middle_of_horde(const tac_world *world)
{
    int32_t zombie = tac_world_type(world, "zombie");
    int32_t rows = 0;
    const tac_entity *ids = tac_world_ids(world, zombie, &rows);
    const tac_fixed *x =
        tac_world_values(world, zombie, tac_world_field(world, "Position.x")).values;
    int64_t sum = 0;
    int32_t alive = 0;
    for (int32_t row = 0; row < rows; row++) {
        sum += x[row]; /* an empty row is all zeros */
        alive += ids[row] != 0;
    }
    printf("tick %d: %d zombies, around x = %.1f\n", tac_world_tick(world), alive,
           alive ? (double)sum / alive / TAC_ONE : 0);
}

static void play(tac_sim *sim, tac_recorder *recorder)
{
    const tac_world *world = tac_sim_world(sim);
    int32_t rows = 0;
    tac_entity survivor = *tac_world_ids(world, tac_world_type(world, "survivor"), &rows);
    tac_command move = {.kind = tac_command_kind(world, "move"),
                        .seat = 1,
                        .argument_count = 2,
                        .arguments = {100 * TAC_ONE, 100 * TAC_ONE},
                        .unit_count = 1,
                        .units = &survivor};
    for (int32_t tick = 1; tick <= 200; tick++) {
        int32_t count = tick == 10;
        tac_recorder_before_step(recorder, &move, count);
        tac_sim_step(sim, &move, count);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
        if (count && tac_sim_verdicts(sim)->refusal)
            printf("refused: %s\n", tac_sim_verdicts(sim)->reason);
        if (tick % 100 == 0) print_middle_of_horde(world);
    }
    printf("hash %016" PRIx64 "\n", tac_sim_hash(sim));
}

static bool record(tac_sim *sim, const char *path, tac_error *error)
{
    tac_draft *file = tac_draft_create(path, false, error);
    if (!file) return false;
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){.sink = tac_draft_sink(file), .sim = sim});
    play(sim, recorder);
    if (tac_recorder_finish(recorder, error)) return tac_draft_commit(file, error);
    tac_draft_discard(file);
    return false;
}

int main(int argc, char **argv)
{
    tac_error error = {TAC_ERROR_USAGE, "usage: step ZOMBIES_FOLDER REPLAY"};
    tac_content_desc game = {.natives = tac_kit()};
    tac_content *content =
        argc == 3 ? tac_content_load_path(argv[1], NULL, 0, &game, &error) : NULL;
    tac_sim *sim =
        content ? tac_sim_create(&(tac_sim_desc){.content = content, .seed = 7, .seats = 1}, &error)
                : NULL;
    bool done = sim && record(sim, argv[2], &error);
    if (!done) fprintf(stderr, "%s\n", error.message);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
    return !done;
}
