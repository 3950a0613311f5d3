/* How long the window takes to build a frame of a battle in which every unit is in view. */
#include <stdio.h>

#include "cli/options.h"
#include "cli/output.h"
#include "platform/clock.h"
#include "screens/stage.h"
#include "source/local.h"
#include "timing.h"
#include "window/blocks.h"

enum { TICKS = 120, FRAMES_A_TICK = 3 };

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

static void draw_frame(stage *st, ui *u)
{
    canvas_begin(u->canvas, 1920, 1080, 1.35F);
    ui_begin(u, (input){.pointer = {900, 500}}, u->now + 1.0 / 60);
    box room = field_draw(st, u);
    top_bar(st, u);
    box map = minimap_panel(st, u, room);
    command_card(st, u, room);
    shortcut_buttons(st, u, (box){map.x, room.y, map.w, map.y - room.y});
    details_panel(st, u, room);
    side_panels(st, u, room);
    field_take_input(st, u);
    ui_end(u);
}

/* Fits the view to the units. Returns how many are in it. */
static int32_t frame_all(scene *s)
{
    box all = box_round(s->now.pieces.items[0].to, 2, 2);
    int32_t seen = 0;
    EACH_PIECE(p, s) all = box_over(all, box_round(p->to, 2, 2));
    s->camera.centre = box_middle(all);
    s->camera.zoom = zoom_to_fit(&s->camera, all);
    EACH_PIECE(p, s) seen += box_has(s->camera.port, to_screen(&s->camera, p->to));
    return seen;
}

static void measure(int32_t count, bool selects, bool json)
{
    tac_content *content =
        must_load("skirmish", "battle", (const char *[]){words_of("count=%d", count).text, NULL});
    local match = {must_start(&(tac_sim_desc){content, 1, 2})};
    blocks *letters = TAC_NEW(blocks);
    stage *st = TAC_NEW(stage);
    canvas c;
    ui u = {&c};
    canvas_open(&c, (typesetter){letters, set_block});
    stage_open(st, local_scene(&match));
    st->orders.seat = st->selection.seat = 1;
    draw_frame(st, &u);
    double frames[TICKS * FRAMES_A_TICK];
    double ticks[TICKS];
    int32_t seen = INT32_MAX;
    for (int32_t tick = 0; tick < TICKS; tick++) {
        local_step(&match, 0, 0, NULL);
        int64_t start_ns = tac_clock_ns();
        scene_show(st->scene, tac_sim_world(match.sim), false);
        ticks[tick] = (double)(tac_clock_ns() - start_ns) / 1e6;
        seen = tac_min(seen, frame_all(st->scene));
        if (selects) selection_box(&st->selection, st->scene, c.bounds, false);
        for (int32_t f = 0; f < FRAMES_A_TICK; f++) {
            st->scene->part = (float)f / FRAMES_A_TICK;
            start_ns = tac_clock_ns();
            draw_frame(st, &u);
            frames[tick * FRAMES_A_TICK + f] = (double)(tac_clock_ns() - start_ns) / 1e6;
        }
    }
    double median = percentile(frames, TAC_COUNT(frames), 50);
    printf(json ? "{\"in_view\": %d, \"selected\": %d, \"frame_ms\": %.2f, \"frame_p99_ms\": %.2f, "
                  "\"quads\": %d, \"tick_ms\": %.2f}\n"
                : "%d in view at the least, %d selected: a frame takes %.2f ms (p99 %.2f) for %d "
                  "quads; taking in a tick, %.2f ms\n",
           seen, st->selection.ids.count, median, percentile(frames, TAC_COUNT(frames), 99),
           c.vertices.count / 4, percentile(ticks, TICKS, 50));
    stage_close(st);
    canvas_close(&c);
    local_close(&match);
    tac_content_destroy(content);
    free(u.controls.items);
    free(st);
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
    measure(count, false, arguments.json);
    measure(count, true, arguments.json);
    return tac_finish_output(TAC_EXIT_SUCCESS);
}
