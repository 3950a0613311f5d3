/* The readers below the command line: numbers, .scen files, and files that have been mangled. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/random.h"
#include "content/content.h"
#include "content/maps/reader.h"
#include "platform/files.h"
#include "sim/sim.h"
#include <tactus/kit.h>

static tac_bytes bytes_of(const char *text)
{
    return (tac_bytes){(const uint8_t *)text, strlen(text)};
}

Test(numbers, are_read_as_editors_write_them)
{
    static const struct {
        const char *text;
        int64_t thousandths;
    } good[] = {{"12", 12000},           {"-0.5", -500},     {".25", 250},   {"3.", 3000},
                {"+1.0005", 1001},       {"1e3", 1000000},   {"2.5E-2", 25}, {"-1.42109e-14", 0},
                {"1.2e+06", 1200000000}, {"0e2000000000", 0}};
    static const char *const bad[] = {"", "-", ".", "1,5", "1.2.3", "1e", "nan", "1e9", "12px"};
    int64_t value = 0;
    for (int32_t i = 0; i < TAC_COUNT(good); i++) {
        cr_assert(tac_map_parse_number(good[i].text, strlen(good[i].text), 1000, &value));
        cr_assert_eq(value, good[i].thousandths, "%s", good[i].text);
    }
    for (int32_t i = 0; i < TAC_COUNT(bad); i++)
        cr_assert_not(tac_map_parse_number(bad[i], strlen(bad[i]), 1000, &value), "%s", bad[i]);
}

Test(trips, are_read_with_any_spacing_and_line_ends)
{
    tac_map map = {8, 5};
    int32_t count = 0;
    tac_error error;
    const tac_map_trip *trips =
        tac_map_read_trips(&map, "a.scen",
                           bytes_of("version 1.0\r\n3\tmy maps/a.map\t8\t5\t7\t4\t1\t2\t6.82843"
                                    "\r\n\r\n0 a.map  8 5 0 0 0 0 0"),
                           NULL, &count, &error);
    cr_assert(trips, "%s", error.message);
    cr_assert_eq(count, 2);
    tac_map_trip trip = trips[0];
    cr_assert(trip.bucket == 3 && trip.start_x == 7 && trip.start_y == 4 && trip.goal_x == 1 &&
              trip.goal_y == 2);
    cr_assert_eq(trip.length_millionths, 6828430);
    cr_assert_eq(trips[1].line, 4);
    tac_arena_free(&map.arena);
}

Test(trips, a_mistake_has_its_place_and_cause)
{
    static const char *const cases[][2] = {
        {"", "a.scen:1:1: a .scen file starts with"},
        {"version 2", "a.scen:1:9: the version is '2'"},
        {"version 1\n0 a 8 5 0 0 0 0", "a.scen:2:1: a row has nine columns"},
        {"version 1\n0 a 5 8 0 0 0 0 0", "a.scen:2:5: this row is for a map of 5 by 8 cells"},
        {"version 1\n0 a 8 5 8 0 0 0 0", "a.scen:2:9: the start x is '8', but must be on the map"},
        {"version 1\n0 a 8 5 0 0 0 5 0", "a.scen:2:15: the goal y is '5', but must be on the map"},
        {"version 1\n0 a 8 5 0 -1 0 0 0", "a.scen:2:11: the start y is '-1'"},
        {"version 1\n0 a 8 5 0 0 0 0 1,5", "a.scen:2:17: the length is '1,5'"},
    };
    for (int32_t i = 0; i < TAC_COUNT(cases); i++) {
        tac_error error;
        cr_assert_not(tac_map_read_trips(&(tac_map){8, 5}, "a.scen", bytes_of(cases[i][0]), NULL,
                                         &(int32_t){0}, &error));
        cr_assert_eq(strstr(error.message, cases[i][1]), error.message, "%s", error.message);
    }
}

/* Replaces a value, a line or one byte. */
static void mangle(tac_rng *rng, tac_buffer *text, tac_buffer *out)
{
    static const char *const values[] = {
        "",     "0",       "-1",       "1",     "4096",     "4097",  "32767",   "2147483647",
        "1e-9", "8388608", "-8388608", "start", "isle.tmx", "world", "mine.tx", "4294967295"};
    const char *whole = tac_buffer_text(text);
    const char *start = whole + tac_rng_between(rng, 0, (int32_t)text->size - 1);
    const char *end = start + 1;
    char byte[2] = {(char)tac_rng_between(rng, 1, 127)};
    const char *middle = byte;
    int32_t kind = tac_rng_between(rng, 0, 5);
    if (kind > 1 && strstr(start, "=\"")) {
        start = strstr(start, "=\"") + 2;
        end = start + strcspn(start, "\"");
        middle = values[tac_rng_between(rng, 0, TAC_COUNT(values) - 1)];
    } else if (kind == 1) {
        start += strcspn(start, "\n");
        end = *start ? start + 1 + strcspn(start + 1, "\n") : start;
        middle = "";
    }
    out->size = 0;
    tac_buffer_print(out, "%.*s%s%s", (int)(start - whole), whole, middle, end);
}

static bool plays(tac_file *files, int32_t count, int round)
{
    tac_bundle bundle = {.files = {files, count}};
    tac_error error = {0};
    tac_content *content = tac_bundle_load(&bundle, tac_kit(), &error);
    tac_sim *sim =
        content ? tac_sim_create(&(tac_sim_desc){.content = content, .seats = 1}, &error) : NULL;
    cr_assert(sim || error.status == TAC_ERROR_CONTENT, "round %d: %s", round, error.message);
    if (sim) tac_sim_step(sim, NULL, 0);
    tac_sim_destroy(sim);
    tac_content_destroy(content);
    return sim;
}

Test(mangled_maps, play_or_are_refused_as_mistakes)
{
    enum { FILES = 4, ROUNDS = 3000, SEED = 5 };
    tac_file files[FILES] = {{"game.xml"}, {"isle.tmx"}, {"ground.tsx"}, {"mine.tx"}};
    tac_buffer texts[FILES] = {0};
    tac_buffer scratch[2] = {0};
    const char *source = getenv("TACTUS_SOURCE");
    for (int i = 0; i < FILES; i++) {
        scratch->size = 0;
        tac_buffer_print(scratch, "%s/replays/atlas/%s", source ? source : ".", files[i].name);
        cr_assert(tac_file_read(tac_buffer_text(scratch), 1 << 20, &texts[i], NULL));
        tac_buffer_text(&texts[i]);
        files[i].bytes = tac_buffer_bytes(&texts[i]);
    }
    tac_rng rng = {SEED};
    int played = 0;
    for (int round = 0; round < ROUNDS; round++) {
        int32_t victim = tac_max(tac_rng_between(&rng, -2, FILES - 1), 1);
        mangle(&rng, &texts[victim], &scratch[0]);
        mangle(&rng, &scratch[0], &scratch[1]);
        files[victim].bytes = tac_buffer_bytes(&scratch[round % 2]);
        played += plays(files, FILES, round);
        files[victim].bytes = tac_buffer_bytes(&texts[victim]);
    }
    cr_assert(played > ROUNDS / 10 && played < ROUNDS, "seed %d: %d played", SEED, played);
    for (int i = 0; i < FILES; i++) tac_buffer_free(&texts[i]);
    for (int i = 0; i < 2; i++) tac_buffer_free(&scratch[i]);
}
