/* A program on libtactus-core and the public headers alone. It loads a game from memory, steps it,
 * records it to memory, and verifies that recording. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <tactus/kit.h>
#include <tactus/replay.h>

#define CHECK(condition) check(condition, #condition, &error)
#define GAME(step)                                                                                 \
    "<game name='counter'><components><component name='Count'><field name='n' type='int'/>"        \
    "<add field='n' value='" #step "'/></component></components>"                                  \
    "<types><type name='counter'><component class='Count'/></type></types>"                        \
    "<scenario name='one'><spawn type='counter'/></scenario></game>"

enum { TICKS = 50 };

typedef struct memory_file {
    uint8_t bytes[1 << 16];
    size_t size;
} memory_file;

static void check(bool holds, const char *condition, const tac_error *error)
{
    if (holds) return;
    fprintf(stderr, "expected %s; the last error was: %s\n", condition, error->message);
    exit(EXIT_FAILURE);
}

static bool read_game(void *text, const char *name, tac_bytes *bytes, tac_error *error)
{
    (void)error;
    *bytes = (tac_bytes){text, strlen(text)};
    return !strcmp(name, "game.xml");
}

static tac_content *load(const char *text, tac_error *error)
{
    return tac_content_load(
        &(tac_content_desc){.files = {(void *)text, read_game}, .natives = tac_kit()}, error);
}

static bool append(void *context, tac_bytes bytes, tac_error *error)
{
    (void)error;
    memory_file *file = context;
    if (bytes.size > sizeof file->bytes - file->size) return false;
    memcpy(file->bytes + file->size, bytes.data, bytes.size);
    file->size += bytes.size;
    return true;
}

static uint64_t size_of(void *context) { return ((memory_file *)context)->size; }

static bool read_at(void *context, uint64_t offset, void *out, size_t size, tac_error *error)
{
    (void)error;
    memcpy(out, ((memory_file *)context)->bytes + offset, size);
    return true;
}

static int32_t count_in(const tac_world *world)
{
    return tac_world_values(world, tac_world_type(world, "counter"),
                            tac_world_field(world, "Count.n"))
        .values[0];
}

int main(void)
{
    tac_error error = {0};
    memory_file file = {0};
    tac_content *content = load(GAME(3), &error);
    CHECK(content);
    tac_sim *sim = tac_sim_create(&(tac_sim_desc){.content = content, .seats = 1}, &error);
    CHECK(sim);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){{&file, append}, sim});
    for (int32_t tick = 1; tick <= TICKS; tick++) {
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    CHECK(tac_recorder_finish(recorder, &error));
    CHECK(count_in(tac_sim_world(sim)) == 3 * TICKS);

    tac_replay *replay = tac_replay_open((tac_storage){&file, size_of, read_at}, &error);
    CHECK(replay && tac_replay_last_tick(replay) == TICKS);
    const tac_world *halfway = tac_replay_seek(replay, TICKS / 2, &error);
    CHECK(halfway && count_in(halfway) == 3 * TICKS / 2);
    CHECK(tac_replay_verify(replay, &(tac_verify_desc){tac_kit()}, &error));

    tac_content *changed = load(GAME(4), &error);
    CHECK(changed && !tac_replay_verify(replay, &(tac_verify_desc){tac_kit(), changed}, &error));
    CHECK(error.status == TAC_ERROR_DIFFERENT);

    /* The core has no converter of its own. */
    CHECK(!load("<?xml version='1.0' encoding='windows-1251'?><!-- \xe0 -->" GAME(3), &error));
    CHECK(strstr(error.message, "windows-1251 cannot be read here"));

    tac_replay_close(replay);
    tac_sim_destroy(sim);
    tac_content_destroy(changed);
    tac_content_destroy(content);
    return EXIT_SUCCESS;
}
