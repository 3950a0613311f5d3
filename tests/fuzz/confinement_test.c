/* A game that comes in a replay or from a server reaches no file of this machine, whatever it says.
 *
 * Each test works in a folder of its own, which holds private/secret.xml. The kernel tells it if
 * anything in private/ is opened or made. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>

#include "../net/wire.h"
#include "content/looks/look.h"
#include "platform/files.h"
#include "platform/shell.h"
#include "replay/recorder.h"
#include "support/game.h"
#include "traffic.h"
#include <tactus/disk.h>
#include <tactus/kit.h>

#define SCENARIO "<scenario name='s' min-seats='1'/>"
#define MAP(file) "<game><scenario name='s'><map file='" file "'/></scenario></game>"

/* '@' stands for the test's folder. The last few name their own first file as a private one. */
static const struct {
    const char *name, *text;
    bool loads;
} forgeries[] = {
    {"game.xml", "<game><include file='private/secret.xml'/>" SCENARIO "</game>"},
    {"game.xml", "<game><include file='@/private/secret.xml'/>" SCENARIO "</game>"},
    {"game.xml", "<game><include file='../../../../../../..@/private/secret.xml'/></game>"},
    {"game.xml", MAP("private/secret.xml")},
    {"game.xml", "<!DOCTYPE game [<!ENTITY s SYSTEM '@/private/secret.xml'>]><game>&s;</game>"},
    {"game.xml", "<!DOCTYPE game SYSTEM '@/private/secret.xml'><game>" SCENARIO "</game>", true},
    {"@/private/game.xml", "<game><include file='secret.xml'/>" SCENARIO "</game>"},
    {"@/private/secret.xml", "<game>" SCENARIO "</game>", true},
    {"private/new.xml", "<game>" SCENARIO "</game>", true},
};

typedef struct cell {
    char folder[32];
    int watch;
    int32_t forgery;
    tac_buffer name, text;
} cell;

static bool was_touched(const cell *c)
{
    char events[4096];
    bool touched = false;
    while (read(c->watch, events, sizeof events) > 0) touched = true;
    return touched;
}

static void fill_in(const cell *c, const char *pattern, tac_buffer *out)
{
    for (out->size = 0; *pattern; pattern++)
        if (*pattern == '@')
            tac_buffer_print(out, "%s", c->folder);
        else
            tac_buffer_byte(out, (uint8_t)*pattern);
}

/* It first shows that the watch works: the same words in the user's own file do read the secret. */
static void enter(cell *c)
{
    *c = (cell){"/tmp/tactus-test-XXXXXX", inotify_init1(IN_NONBLOCK | IN_CLOEXEC)};
    cr_assert(mkdtemp(c->folder) && !chdir(c->folder) && !mkdir("private", 0700));
    cr_assert(tac_file_write("private/secret.xml", tac_bytes_of_text("<types/>"), false, NULL));
    cr_assert_geq(inotify_add_watch(c->watch, "private", IN_ALL_EVENTS), 0);
    cr_assert(tac_file_write("own.xml", tac_bytes_of_text(forgeries[0].text), false, NULL));
    tac_content *own = tac_content_load_path("own.xml", NULL, 0, &(tac_content_desc){0}, NULL);
    cr_assert(own && was_touched(c));
    tac_content_destroy(own);
}

static void leave(cell *c)
{
    close(c->watch);
    cr_assert_eq(tac_shell_run("rm -r", c->folder), 0);
    tac_buffer_free(&c->name);
    tac_buffer_free(&c->text);
}

/* A game that runs, and that passes on the forgery as its files. */
static tac_content *load_forged(void *context, const tac_setup *setup, tac_error *error)
{
    (void)setup, (void)error;
    cell *c = context;
    tac_content *content = load_xml("<game>" SCENARIO "</game>");
    fill_in(c, forgeries[c->forgery].name, &c->name);
    fill_in(c, forgeries[c->forgery].text, &c->text);
    tac_content_bundle(content)->files.items[0] =
        (tac_file){tac_buffer_text(&c->name), tac_buffer_bytes(&c->text)};
    return content;
}

static void record_forged(cell *c)
{
    tac_buffer file = {0};
    tac_sim *sim = start_sim(load_forged(c, NULL, NULL), 1, 1);
    tac_recorder *recorder = tac_recorder_create(&(tac_recorder_desc){fuzz_sink(&file), sim});
    for (int32_t tick = 0; tick < 3; tick++) {
        tac_recorder_before_step(recorder, NULL, 0);
        tac_sim_step(sim, NULL, 0);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL));
    cr_assert(tac_file_write("forged.tacreplay", tac_buffer_bytes(&file), true, NULL));
    tac_buffer_free(&file);
    end_sim(sim);
}

Test(confinement, a_replay_reaches_no_file)
{
    static const struct {
        const char *words;
        bool simulates;
    } commands[] = {
        {"replay verify", true},
        {"run --ticks 5 --record out.tacreplay --overwrite --resume", true},
        {"replay strip -o out.tacreplay --overwrite"},
        {"replay dump --tick 2"},
        {"replay render --tick 2 -o out.png"},
    };
    cell c;
    enter(&c);
    for (; c.forgery < TAC_COUNT(forgeries); c.forgery++) {
        record_forged(&c);
        for (int32_t i = 0; i < TAC_COUNT(commands); i++) {
            char line[128];
            snprintf(line, sizeof line, "\"$TACTUS_BUILD/client/tactus\" %s", commands[i].words);
            int status = tac_shell_run(line, "forged.tacreplay");
            cr_expect_not(was_touched(&c), "forgery %d: %s", c.forgery, line);
            if (commands[i].simulates)
                cr_expect_eq(status, forgeries[c.forgery].loads ? 0 : 2, "forgery %d: %s gave %d",
                             c.forgery, line, status);
            else
                cr_expect_leq(status, 2, "forgery %d: %s gave %d", c.forgery, line, status);
        }
    }
    leave(&c);
}

Test(confinement, a_server_reaches_no_file)
{
    cell c;
    enter(&c);
    for (; c.forgery < TAC_COUNT(forgeries); c.forgery++) {
        int64_t now_ns = 0;
        wire *network = wire_create(&now_ns);
        wire_quality quality = {0};
        tac_room *room = tac_room_create(&(tac_room_desc){wire_listen(network),
                                                          .setup = &(tac_setup){"game", .seats = 1},
                                                          .load = load_forged, .context = &c},
                                         NULL);
        tac_seat *seat =
            tac_seat_create(&(tac_seat_desc){wire_connect(network, &quality), .wants_content = true,
                                             .natives = tac_kit()},
                            NULL);
        for (; now_ns < TAC_MILLISECONDS(1000); now_ns += TAC_MILLISECONDS(10)) {
            tac_room_update(room, now_ns);
            while (tac_seat_poll(seat, now_ns, &(tac_seat_event){0})) continue;
        }
        const tac_world *world = tac_seat_world(seat);
        cr_assert(world && world->tick > 0, "a mirror needs no game");
        cr_expect_eq(tac_seat_content(seat, NULL) != NULL, forgeries[c.forgery].loads, "%d",
                     c.forgery);
        const char *entry = NULL;
        tac_files files = tac_seat_files(seat, &entry);
        tac_look_destroy(tac_look_read(&(tac_content_desc){files, entry}, world->schema));
        cr_expect_not(was_touched(&c), "forgery %d", c.forgery);
        tac_seat_destroy(seat);
        tac_room_destroy(room);
        wire_destroy(network);
    }
    leave(&c);
}
