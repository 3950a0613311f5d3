/* How long the window takes to build a frame in which every unit is in view: of a battle in
 * skirmish, and of a horde in zombies. */
#include <stdio.h>
#include <time.h>

#include "cli/options.h"
#include "cli/output.h"
#include "screens/match_view.h"
#include "timing.h"
#include "window/blocks.h"
#include "window/png.h"

enum { TICKS = 120, FRAMES_A_TICK = 3 };

static int64_t processor_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return now.tv_sec * INT64_C(1000000000) + now.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* It sorts them. */
static double percentile(double *values, size_t count, size_t rank)
{
    qsort(values, count, sizeof *values, compare);
    return values[count * rank / 100];
}

static void draw_frame(match_view *mv, ui *u)
{
    canvas_begin(u->canvas, 1920, 1080, 1.35F);
    ui_begin(u, (input){.pointer = {900, 500}}, u->now + 1.0 / 60);
    box room = viewport_draw(mv, u);
    top_bar(mv, u);
    box map = minimap_panel(mv, u, room);
    command_card(mv, u, room);
    shortcut_buttons(mv, u, (box){map.x, room.y, map.w, map.y - room.y});
    details_panel(mv, u, room);
    side_panels(mv, u, room);
    viewport_take_input(mv, u);
    ui_end(u);
}

/* Fits the view to the units. Returns how many are in it. */
static int32_t frame_all(scene *s)
{
    box all = box_centred(s->now.actors.items[0].to, 2, 2);
    int32_t seen = 0;
    EACH_ACTOR(p, s) all = box_union(all, box_centred(p->to, 2, 2));
    s->camera.centre = box_centre(all);
    s->camera.zoom = zoom_to_fit(&s->camera, all);
    EACH_ACTOR(p, s) seen += box_contains(s->camera.port, to_screen(&s->camera, p->to));
    return seen;
}

static void measure(const char *game, const char *scenario, int32_t count, bool selects, bool json)
{
    short_string given = string_of("count=%d", count);
    bool is_town = !strcmp(scenario, "outbreak");
    tac_content *content = must_load(
        game, scenario, (const char *[]){given.text, is_town ? "spacing=12" : NULL, NULL});
    tac_match *match = tac_match_create(&(tac_sim_desc){content, 1, 2}, NULL);
    TAC_ASSERT(match);
    blocks *letters = TAC_NEW(blocks);
    match_view *mv = TAC_NEW(match_view);
    canvas c;
    ui u = {&c};
    canvas_open(&c, (font_backend){letters, set_block});
    c.decode = decode_plain_png;
    match_view_open(mv, scene_of_match(match));
    mv->orders.seat = mv->selection.seat = 1;
    draw_frame(mv, &u);
    double frames[TICKS * FRAMES_A_TICK];
    double ticks[TICKS];
    int32_t seen = INT32_MAX;
    for (int32_t tick = 0; tick < TICKS; tick++) {
        tac_match_step(match, NULL);
        int64_t start_ns = processor_ns();
        scene_show(mv->scene, tac_match_world(match));
        ticks[tick] = (double)(processor_ns() - start_ns) / 1e6;
        seen = tac_min(seen, frame_all(mv->scene));
        if (selects) selection_box(&mv->selection, mv->scene, c.bounds, false);
        for (int32_t f = 0; f < FRAMES_A_TICK; f++) {
            mv->scene->fraction = (float)f / FRAMES_A_TICK;
            start_ns = processor_ns();
            draw_frame(mv, &u);
            frames[tick * FRAMES_A_TICK + f] = (double)(processor_ns() - start_ns) / 1e6;
        }
    }
    double median = percentile(frames, TAC_COUNT(frames), 50);
    printf(json ? "{\"game\": \"%s\", \"scenario\": \"%s\", \"in_view\": %d, \"selected\": %d, "
                  "\"frame_ms\": %.2f, \"frame_p99_ms\": %.2f, "
                  "\"quads\": %d, \"tick_ms\": %.2f}\n"
                : "%s, %s: %d in view at the least, %d selected: a frame takes %.2f ms (p99 %.2f) "
                  "for %d "
                  "quads; taking in a tick, %.2f ms\n",
           game, scenario, seen, mv->selection.ids.count, median,
           percentile(frames, TAC_COUNT(frames), 99), c.vertices.count / 4,
           percentile(ticks, TICKS, 50));
    match_view_close(mv);
    canvas_close(&c);
    tac_match_destroy(match);
    tac_content_destroy(content);
    free(u.controls.items);
    free(mv);
    free(letters);
}

int main(int argc, char **argv)
{
    int32_t count = 10000;
    const tac_option options[] = {{"--count", "N", "The units (default: 10000).", .number = &count,
                                   .low = 100, .high = 200000},
                                  {0}};
    const tac_usage usage = {"scripts/bench frame",
                             "",
                             0,
                             0,
                             "Times the building of the window's frames at 1920 by 1080, panels "
                             "included, as far as the one list of quads that is handed to SDL.",
                             NULL,
                             options};
    tac_arguments arguments = {argv + 1, argc - 1};
    if (!tac_options_parse(&usage, &arguments)) return arguments.status;
    measure("skirmish", "battle", count, false, arguments.json);
    measure("skirmish", "battle", count, true, arguments.json);
    measure("zombies", "field", count, false, arguments.json);
    measure("zombies", "outbreak", count, false, arguments.json);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
