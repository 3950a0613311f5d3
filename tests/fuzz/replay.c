/* Replays. An input is the file's pieces, each [kind, first tick, ticks, level, body]. The body is
 * compressed at that level and given a sound head; with a kind of 0 it stands as it is. A piece
 * of the kind ROSTER is no part of the file, but what a standby is sent with it. */
#include "match/script.h"
#include "replay/index.h"
#include "replay/reader_state.h"
#include "replay/recorder.h"
#include "tools/verify.h"
#include "traffic.h"
#include <tactus/kit.h>

enum { SEED_GAMES = 4, SEED_TICKS = 9, MOST_TICKS = 12, MOST_PIECES = 64, ROSTER = UINT8_MAX };

static void record(const tac_content *content, int32_t from, bool commands_only, tac_buffer *file)
{
    tac_sim *sim = fuzz_start(content, false);
    while (from--) fuzz_step(sim);
    tac_recorder *recorder =
        tac_recorder_create(&(tac_recorder_desc){fuzz_sink(file), sim, NULL, commands_only});
    tac_commands commands = {0};
    for (int32_t tick = 1; tick <= SEED_TICKS; tick++) {
        tac_commands_clear(&commands);
        fuzz_choose_commands(sim, &commands);
        tac_recorder_before_step(recorder, commands.items, commands.count);
        tac_sim_step(sim, commands.items, commands.count);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
        if (tick == SEED_TICKS / 3) tac_recorder_flush(recorder);
        if (tick == 2 * SEED_TICKS / 3) tac_recorder_interrupt(recorder);
    }
    TAC_ASSERT(tac_recorder_finish(recorder, NULL));
    tac_commands_free(&commands);
    tac_sim_destroy(sim);
}

static void add_piece(tac_chunk chunk, tac_bytes body, tac_buffer *pieces)
{
    tac_pack_array(pieces, 5);
    tac_pack_int(pieces, chunk.kind);
    tac_pack_int(pieces, chunk.first_tick);
    tac_pack_int(pieces, chunk.tick_count);
    tac_pack_int(pieces, 0);
    tac_pack_bytes(pieces, body);
}

static void add_roster(tac_buffer *pieces)
{
    tac_roster roster = {
        .seed = 1, .host_seat = 1, .seat_count = FUZZ_SEATS, .reservation_count = FUZZ_SEATS};
    roster.reservations[0] = (tac_reservation){"0123456789abcdef0123456789abcdef", 1, true, 3};
    tac_buffer record = {0};
    tac_record_write(&tac_roster_form, &roster, &record);
    add_piece((tac_chunk){ROSTER}, tac_buffer_bytes(&record), pieces);
    tac_buffer_free(&record);
}

/* The pieces are not compressed, so the index is made again for their new places. */
static void take_apart(tac_buffer *file, bool with_roster, tac_buffer *seed)
{
    tac_chunk_reader reader = {fuzz_storage(file), file->size};
    tac_buffer pieces = {0};
    tac_buffer body = {0};
    tac_index *index = TAC_NEW(tac_index);
    add_piece((tac_chunk){0}, (tac_bytes){file->data, TAC_PREAMBLE_BYTES}, &pieces);
    int32_t count = 1;
    uint64_t offset = TAC_PREAMBLE_BYTES;
    uint64_t previous = 0;
    tac_chunk chunk;
    for (uint64_t at = offset; tac_chunk_at(&reader, at, &chunk); at = tac_chunk_end(&chunk)) {
        TAC_ASSERT(tac_chunk_load(&reader, &chunk, &body, NULL));
        if (!index->count && chunk.kind != TAC_CHUNK_HEADER)
            tac_index_offer(index, (tac_index_entry){chunk.first_tick, offset});
        if (chunk.kind == TAC_CHUNK_END) tac_little_endian_put(body.data, previous, 8);
        if (chunk.kind == TAC_CHUNK_INDEX) {
            body.size = 0;
            tac_index_pack(index, &body);
        }
        add_piece(chunk, tac_buffer_bytes(&body), &pieces);
        count++;
        previous = offset;
        offset += TAC_CHUNK_HEAD_BYTES + body.size;
    }
    if (with_roster) add_roster(&pieces);
    tac_pack_array(seed, count + with_roster);
    tac_buffer_append(seed, pieces.data, pieces.size);
    free(index);
    tac_buffer_free(&body);
    tac_buffer_free(&pieces);
    tac_chunk_reader_free(&reader);
}

static void sow(const fuzz_games *games, fuzz_seeds *seeds)
{
    tac_buffer file = {0};
    for (int32_t i = 0; i < 3 * SEED_GAMES; i++, file.size = 0) {
        record(games->items[i / 3], i % 3 == 1 ? 5 : 0, i % 3 == 2, &file);
        take_apart(&file, i % 2 == 0, fuzz_seeds_add(seeds));
        if (i) continue;
        tac_buffer *whole = fuzz_seeds_add(seeds);
        tac_pack_array(whole, 1);
        add_piece((tac_chunk){0}, tac_buffer_bytes(&file), whole);
    }
    tac_buffer_free(&file);
}

/* Returns the roster, which may be empty. */
static tac_bytes put_together(tac_items pieces, tac_buffer *file)
{
    tac_bytes roster = {0};
    tac_compressor compressor = {0};
    for (int32_t i = 0; i < MOST_PIECES && pieces.left; i++) {
        tac_items piece = tac_items_array(&pieces, INT32_MAX);
        tac_chunk chunk = {tac_items_int(&piece, 0, UINT8_MAX)};
        chunk.first_tick = tac_items_int(&piece, 0, INT32_MAX);
        chunk.tick_count = tac_items_int(&piece, 0, UINT16_MAX);
        int level = tac_items_int(&piece, 0, 1);
        tac_bytes body = tac_items_bytes(&piece);
        if (chunk.kind == ROSTER)
            roster = body;
        else if (chunk.kind)
            tac_chunk_write(chunk, body, level, &compressor, file);
        else
            tac_buffer_append(file, body.data, body.size);
    }
    tac_compressor_free(&compressor);
    return roster;
}

static void watch(tac_replay *replay, int32_t last)
{
    const tac_header *header = tac_replay_header(replay);
    tac_buffer text = {0};
    tac_script_print_directives(header, last, &text);
    for (int32_t tick = header->first_tick; tick <= last; tick++) {
        tac_frame frame = {0};
        bool has_frame = tac_replay_frame(replay, tick, &frame, NULL);
        for (int32_t i = 0; has_frame && i < frame.command_count; i++)
            tac_script_print_command(header->schema, tick, &frame.commands[i], &text);
        /* Following checks no hash, so a state that has been changed is still read. */
        const tac_world *world = tac_replay_follow(replay, tick, NULL);
        if (world && tick == last) fuzz_read_world(world);
        if (world && tick == last) fuzz_read_look(header->bundle, world);
    }
    tac_replay_seek(replay, tac_replay_last_tick(replay), NULL);
    tac_replay_seek(replay, header->first_tick + (last - header->first_tick) / 2, NULL);
    tac_replay_read_ending(replay, &(tac_replay_ending){0}, NULL);
    tac_replay_refresh(replay, NULL);
    tac_buffer_free(&text);
}

static bool verify(tac_replay *replay, const tac_content *other, int32_t last)
{
    tac_report *report = tac_replay_check(replay, &(tac_verify_desc){tac_kit(), other}, last, NULL);
    bool sound = report && tac_report_ok(report);
    tac_report_destroy(report);
    return sound;
}

/* As a server does after a crash, with nobody coming back. */
static bool resume(tac_replay *replay, int32_t last, tac_bytes roster)
{
    enum { UPDATES = 3 };
    fuzz_traffic traffic = {.tested_end = TAC_FROM_ROOM};
    tac_room *room = tac_room_create(&(tac_room_desc){fuzz_traffic_transport(&traffic),
                                                      .resume = {replay, tac_kit(), last, roster}},
                                     NULL);
    for (int32_t i = 0; room && i < UPDATES; i++)
        tac_room_update(room, TAC_MILLISECONDS(i * FUZZ_STEP_MS));
    if (room) tac_room_destroy(room);
    fuzz_traffic_free(&traffic);
    return room != NULL;
}

static bool use(const fuzz_games *games, tac_replay *replay, tac_bytes roster)
{
    const tac_header *header = tac_replay_header(replay);
    int32_t last = tac_min(tac_replay_last_tick(replay), header->first_tick + MOST_TICKS);
    replay->world = tac_world_create(header->schema);
    replay->world->max_values = FUZZ_MAX_VALUES;
    watch(replay, last);

    tac_buffer copy = {0};
    tac_error error;
    tac_content *own = tac_bundle_load(header->bundle, tac_kit(), NULL);
    bool light = !own || fuzz_is_light(own);
    bool sound = light && verify(replay, NULL, last);
    if (light) verify(replay, games->items[0], last);
    tac_sink sink = fuzz_sink(&copy);
    if (light)
        tac_replay_copy(replay, &(tac_verify_desc){tac_kit()},
                        tac_min(header->first_tick + 1, last), last, false, &sink, &error);
    sound &= light && resume(replay, last, roster);
    tac_content_destroy(own);
    tac_buffer_free(&copy);
    return sound;
}

static bool run(const fuzz_games *games, tac_items input)
{
    tac_buffer file = {0};
    tac_bytes roster = put_together(input, &file);
    tac_replay *replay = tac_replay_open(fuzz_storage(&file), NULL);
    bool accepted = replay && use(games, replay, roster);
    tac_replay_close(replay);
    tac_buffer_free(&file);
    return accepted;
}

const fuzz_target fuzz_replay = {"replay", sow, run};
