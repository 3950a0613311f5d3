/* Lists a replay's commands, looks at its last tick, and verifies it.
 *
 * usage: read_replay REPLAY */
#include <inttypes.h>
#include <stdio.h>

#include <tactus/disk.h>
#include <tactus/kit.h>

static bool describe(tac_replay *replay, tac_error *error)
{
    int32_t last = tac_replay_last_tick(replay);
    tac_frame frame = {0};
    for (int32_t tick = tac_replay_first_tick(replay); tick <= last; tick++) {
        if (!tac_replay_frame(replay, tick, &frame, error)) return false;
        for (int32_t i = 0; i < frame.command_count; i++)
            printf("tick %d: seat %d gave command %d to %d units\n", tick, frame.commands[i].seat,
                   frame.commands[i].kind, frame.commands[i].unit_count);
    }
    const tac_world *world = tac_replay_seek(replay, last, error);
    if (!world) return false;
    printf("tick %d: %d entities, hash %016" PRIx64 "\n", last, tac_world_entity_count(world),
           frame.hash);
    return true;
}

int main(int argc, char **argv)
{
    tac_error error = {TAC_ERROR_USAGE, "usage: read_replay REPLAY"};
    tac_input_file *file = argc == 2 ? tac_input_file_open(argv[1], &error) : NULL;
    tac_replay *replay = file ? tac_replay_open(tac_input_file_storage(file), &error) : NULL;
    bool done = replay && describe(replay, &error) &&
                tac_replay_verify(replay, &(tac_verify_desc){.natives = tac_kit()}, &error);
    fprintf(done ? stdout : stderr, "%s\n", done ? "verified" : error.message);
    tac_replay_close(replay);
    tac_input_file_close(file);
    return !done;
}
