/* tactus replay render: a picture or a film of a replay, with no display. */
#include <stdio.h>
#include <string.h>

#include "base/fixed.h"
#include "base/text.h"
#include "cli/extensions.h"
#include "cli/output.h"
#include "cli/progress.h"
#include "platform/paths.h"
#include "platform/process.h"
#include "screens/game_panels.h"
#include "sdl/sdl.h"
#include "source/replay_source.h"

enum { UNSET = -1, LEAD_IN_SECONDS = 2, STORY_LEAD_IN_SECONDS = 20, MAX_TRIES = 8 };

typedef struct render_job {
    const char *output, *follow, *size_text;
    int32_t tick, from, to, seat, span, rate, speed;
    int32_t size[2];
    bool overwrite;
    tac_draft *draft;
    tac_extensions extensions;
    replay_source replay_source;
    scene *scene;
    canvas canvas;
    tac_ints followed;
    int32_t frames;
} render_job;

static bool has_ending(const char *path, const char *ending)
{
    const char *dot = strrchr(path, '.');
    return dot && tac_text_equal_ignoring_case(dot + 1, ending);
}

static bool check_options(render_job *s, tac_error *error)
{
    if (!s->output) return TAC_FAIL(error, TAC_ERROR_USAGE, "say where to write, with -o");
    if (!size_parse(s->size_text, s->size, error)) return false;
    if (has_ending(s->output, "png"))
        return (s->from == UNSET && s->to == UNSET) ||
               TAC_FAIL(error, TAC_ERROR_USAGE,
                        "a PNG is of one --tick; for a range, write a .mp4, .webm or .gif");
    if (!has_ending(s->output, "mp4") && !has_ending(s->output, "webm") &&
        !has_ending(s->output, "gif"))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "%s must end in .png, .mp4, .webm or .gif",
                        s->output);
    if (!has_ending(s->output, "gif") && (s->size[0] | s->size[1]) & 1)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "a video's width and height must be even");
    return s->tick == UNSET ||
           TAC_FAIL(error, TAC_ERROR_USAGE, "a film takes --from and --to, not --tick");
}

static bool find_followed(render_job *s, tac_error *error)
{
    tac_entity id = 0;
    if (!tac_int_parse(s->follow, strlen(s->follow), &id))
        id = tac_world_named(scene_world(s->scene), s->follow + (*s->follow == '@'));
    TAC_APPEND(s->followed, id);
    return scene_actor(s->scene, id) ||
           TAC_FAIL(
               error, TAC_ERROR_USAGE,
               "no entity '%s' is to be seen at tick %d; 'tactus replay dump' lists those that are",
               s->follow, s->from);
}

/* Particles, animations and dialogue depend on the ticks before the first, so a few of those are
 * shown too. A fault in them is left for the first tick to report. */
static void lead_in(render_job *s)
{
    const game_look *look = s->scene->look;
    bool remembers = look->particles_count;
    for (int32_t i = 0; i < look->drawing_count; i++)
        remembers |= look->drawings[i].animation_count > 0;
    int32_t seconds = remembers ? LEAD_IN_SECONDS : 0;
    for (int32_t i = 0; i < look->widget_count; i++)
        if (look->widgets[i].kind == TAC_WIDGET_DIALOGUE) seconds = STORY_LEAD_IN_SECONDS;
    int32_t tick = tac_max(s->from - seconds * s->scene->tick_rate,
                           tac_replay_first_tick(s->replay_source.file.replay));
    for (; tick < s->from && replay_source_show(&s->replay_source, s->scene, tick, NULL); tick++)
        story_advance(s->scene, 1 / (float)s->scene->tick_rate, false);
}

static bool set_up(render_job *s, tac_error *error)
{
    tac_replay *replay = s->replay_source.file.replay;
    if (has_ending(s->output, "png"))
        s->from = s->to = s->tick == UNSET ? tac_replay_last_tick(replay) : s->tick;
    if (s->from == UNSET) s->from = tac_replay_first_tick(replay);
    if (s->to == UNSET) s->to = tac_replay_last_tick(replay);
    if (!tac_replay_has_tick(replay, s->from, error) || !tac_replay_has_tick(replay, s->to, error))
        return false;
    if (s->from > s->to)
        return TAC_FAIL(error, TAC_ERROR_USAGE, "--from %d is after --to %d", s->from, s->to);
    if (s->seat > tac_replay_seat_count(replay))
        return TAC_FAIL(error, TAC_ERROR_USAGE, "the match has no seat %d; it has %d", s->seat,
                        tac_replay_seat_count(replay));
    s->scene = replay_source_scene(&s->replay_source);
    scene_set_viewer(s->scene, s->seat);
    lead_in(s);
    if (!replay_source_show(&s->replay_source, s->scene, s->from, error) ||
        (s->follow && !find_followed(s, error)))
        return false;

    /* A look's panels are laid out for 1280 by 720 units, so they must shrink to fit fewer pixels.
     */
    float scale = min_float((float)s->size[0] / 1280, (float)s->size[1] / 720);
    canvas_begin(&s->canvas, s->size[0], s->size[1],
                 max_float(scale, s->scene->look->widget_count ? 0.1F : 1));
    camera *view = &s->scene->camera;
    view->port = s->canvas.bounds;
    scene_go_home(s->scene, s->seat);
    const game_look *look = s->scene->look;
    float span = s->span ? (float)s->span : look->camera.follows ? look->camera.span : look->span;
    if (s->span || s->follow || s->seat)
        view->zoom = span > 0 ? view->port.w / span : view->zoom * (s->follow ? 2.0F : 1);
    return true;
}

static void draw(render_job *s)
{
    canvas *c = &s->canvas;
    const actor *followed =
        s->follow ? scene_actor(s->scene, s->followed.items[0]) : scene_followed(s->scene, s->seat);
    if (followed) s->scene->camera.centre = actor_position(s->scene, followed);
    const point home = s->scene->camera.centre;
    if (!s->follow && !s->span) story_move_camera(s->scene, followed ? &home : NULL);
    for (int tries = 0; !tries || (tries < MAX_TRIES && c->atlas.full); tries++) {
        canvas_begin(c, c->width, c->height, c->scale);
        scene_draw(s->scene, c, &s->followed);
        ui idle = {c, .blocked = true};
        box room = box_inset(c->bounds, 8, 8);
        cut_top(&room, 24, 8);
        game_panels_draw(&(widget_pass){s->scene, &idle}, room);
        short_string time = string_of_time(scene_tick(s->scene), s->scene->tick_rate);
        box badge = {8, 8, text_width(c, STRONG, time.text) + 16, 24};
        canvas_rounded(c, badge, 5, colour_faded(PANEL, 0.85F));
        text_put(c, badge, pen_at(STRONG, ALIGN_MIDDLE), time.text);
    }
    s->frames++;
}

static bool feed_frames(render_job *s, tac_process *encoder, tac_error *error)
{
    size_t area = tac_offset(s->size[0], s->size[1]);
    rgba *pixels = tac_allocate(area, sizeof *pixels);
    double step = (double)s->speed * s->scene->tick_rate / s->rate;
    tac_progress progress = tac_progress_begin("rendering");
    bool going = true;
    while (going && s->frames * step <= s->to - s->from + 1e-6) {
        double time = s->from + s->frames * step;
        int32_t tick = (int32_t)ceil(time - 1e-6);
        while (going && scene_tick(s->scene) < tick)
            going = replay_source_show(&s->replay_source, s->scene,
                                       step > 8 ? tick : scene_tick(s->scene) + 1, error);
        s->scene->fraction = (float)(1 + time - tick);
        draw(s);
        story_advance(s->scene, (float)s->speed / (float)s->rate, false);
        canvas_rasterize(&s->canvas, pixels);
        if (!tac_process_write_all(encoder, (tac_bytes){(uint8_t *)pixels, area * sizeof *pixels}))
            break;
        tac_progress_update(&progress, tick - s->from, s->to - s->from);
    }
    tac_progress_clear(&progress);
    free(pixels);
    return going;
}

static bool encode_film(render_job *s, const char *path, tac_error *error)
{
    short_string size = string_of("%dx%d", s->size[0], s->size[1]);
    short_string rate = string_of("%d", s->rate);
    tac_buffer target = {0};
    tac_buffer_print(&target, "file:%s", path);
    const char *filter =
        has_ending(s->output, "gif")
            ? "split[a][b];[a]palettegen=stats_mode=single[p];[b][p]paletteuse=new=1:dither=none"
            : "format=yuv420p";
    const char *const command[] = {"ffmpeg",
                                   "-v",
                                   "error",
                                   "-y",
                                   "-f",
                                   "rawvideo",
                                   "-pix_fmt",
                                   "rgba",
                                   "-s",
                                   size.text,
                                   "-r",
                                   rate.text,
                                   "-i",
                                   "-",
                                   "-vf",
                                   filter,
                                   tac_buffer_text(&target),
                                   NULL};
    tac_process *encoder =
        tac_process_start(&(tac_process_desc){command, .input = {TAC_REDIRECT_PIPE}}, error);
    bool made = encoder;
    if (!made && error->status == TAC_ERROR_NOT_FOUND)
        tac_error_set(error, TAC_ERROR_USAGE,
                      "a film needs ffmpeg, which is not installed; a PNG of one --tick does not");
    if (made) {
        made = feed_frames(s, encoder, error);
        bool encoded = !tac_process_finish(encoder, TAC_WAIT_FOREVER).status;
        if (made && !encoded)
            made = TAC_FAIL(error, TAC_ERROR_DISK, "ffmpeg could not write %s", s->output);
    }
    tac_buffer_free(&target);
    return made;
}

/* ffmpeg needs a file that it can name and seek in, so the film is copied to the draft afterward.
 */
static bool film(render_job *s, tac_error *error)
{
    char *folder = tac_folder_make_temporary(error);
    if (!folder) return false;
    tac_buffer name = {0};
    tac_buffer_print(&name, "%s/film%s", folder, strrchr(s->output, '.'));
    const char *path = tac_buffer_text(&name);
    tac_input_file *file = encode_film(s, path, error) ? tac_input_file_open(path, error) : NULL;
    bool made = file && tac_draft_copy(s->draft, tac_input_file_storage(file), error);
    tac_input_file_close(file);
    tac_path_remove(path);
    tac_path_remove(folder);
    tac_buffer_free(&name);
    free(folder);
    return made;
}

static bool render(render_job *s, const char *path, tac_error *error)
{
    font_backend backend;
    if (!check_options(s, error)) return false;
    s->draft = tac_draft_create(s->output, s->overwrite, error);
    if (!s->draft ||
        !replay_source_open(&s->replay_source, path, tac_extensions_natives(&s->extensions),
                            error) ||
        !fonts_open(&backend, error))
        return false;
    canvas_open(&s->canvas, backend);
    s->canvas.decode = picture_decode;
    bool still = has_ending(s->output, "png");
    bool made = set_up(s, error);
    if (made && still) draw(s);
    made = made && (still ? picture_write(&s->canvas, s->draft, error) : film(s, error));
    canvas_close(&s->canvas);
    fonts_close(backend);
    return made;
}

int window_render(tac_arguments *arguments)
{
    render_job s = {
        .size_text = "1280x720", .tick = UNSET, .from = UNSET, .to = UNSET, .rate = 25, .speed = 1};
    tac_extensions_init(&s.extensions);
    const tac_option options[] = {
        {"-o", "OUT", "The file to write: .png, or through ffmpeg .mp4, .webm or .gif.",
         .text = &s.output},
        {"--overwrite", .help = "Replace that file if it exists.", .flag = &s.overwrite},
        {"--tick", "N", "The tick of a PNG (default: the last).", .number = &s.tick,
         .high = TAC_MAX_TICK},
        {"--from", "N", "The first tick of a film (default: the replay's).", .number = &s.from,
         .high = TAC_MAX_TICK},
        {"--to", "N", "Its last (default: the replay's).", .number = &s.to, .high = TAC_MAX_TICK},
        {"--seat", "N", "Show only what this seat saw, round its home.", .number = &s.seat,
         .low = 1, .high = TAC_MAX_SEATS},
        {"--follow", "E", "Keep this entity in the middle: an id, or a name from the scenario.",
         .text = &s.follow},
        {"--span", "N", "How many units of the world to show across.", .number = &s.span, .low = 1,
         .high = 65536},
        {"--size", "WxH", "In pixels (default: 1280x720).", .text = &s.size_text},
        {"--rate", "N", "A film's frames a second (default: 25).", .number = &s.rate, .low = 1,
         .high = 120},
        {"--speed", "N", "Times the match's own (default: 1).", .number = &s.speed, .low = 1,
         .high = 1000},
        {"", .table = s.extensions.module_table},
        {0},
    };
    const tac_usage usage = {
        "tactus replay render",
        "FILE",
        1,
        1,
        "Draws a replay as the window would, with no display.",
        "  tactus replay render match.tacreplay --tick 600 -o moment.png\n"
        "  tactus replay render match.tacreplay --from 600 --to 900 --follow 42 -o charge.mp4\n",
        options};
    if (!tac_options_parse(&usage, arguments)) return arguments->status;
    tac_error error = {0};
    bool made = render(&s, arguments->words[0], &error);
    if (!made) tac_draft_discard(s.draft);
    made = made && tac_draft_commit(s.draft, &error);
    if (made && arguments->json) {
        tac_json line = tac_line_begin();
        tac_json_text(&line, "file", s.output);
        tac_json_int(&line, "frames", s.frames);
        tac_line_print(&line);
    }
    scene_destroy(s.scene);
    replay_source_close(&s.replay_source);
    tac_extensions_free(&s.extensions);
    free(s.followed.items);
    return made ? TAC_EXIT_SUCCESS : tac_print_failure(arguments->json, &error);
}
