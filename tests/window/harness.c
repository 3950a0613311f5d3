/* Giving the window events. */
#include "window/harness.h"

#include <fcntl.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "platform/files.h"
#include "platform/paths.h"
#include "support/game.h"
#include "window/png.h"

harness *harness_open(void)
{
    harness *d = TAC_NEW(harness);
    d->folder = tac_folder_make_temporary(NULL);
    cr_assert(d->folder && !chdir(d->folder) && !setenv("XDG_DATA_HOME", d->folder, 1));
    canvas_open(&d->canvas, (font_backend){&d->blocks, set_block});
    d->canvas.decode = decode_plain_png;
    d->settings = (settings){.players = -1, .computers = -1, .sync = TAC_SYNC_AUTO};
    tac_match_options_init(&d->settings.match);
    d->app = app_create(&d->canvas, &d->settings);
    d->view = &d->app->view;
    d->in.pointer = (point){-1, -1};
    d->width = 1280;
    return d;
}

void harness_close(harness *d)
{
    tac_paths paths = {0};
    tac_arena arena = {0};
    app_destroy(d->app);
    tac_folder_list(d->folder, "", &paths, &arena, NULL);
    for (int32_t i = 0; i < paths.count; i++) {
        char *path = tac_arena_duplicate(&arena, paths.items[i]);
        for (; strlen(path) > strlen(d->folder); *strrchr(path, '/') = '\0') tac_path_remove(path);
    }
    tac_path_remove(d->folder);
    canvas_close(&d->canvas);
    tac_match_options_free(&d->settings.match);
    tac_arena_free(&arena);
    free(paths.items);
    free(d->folder);
    free(d);
}

void harness_restart(harness *d)
{
    app_destroy(d->app);
    d->settings.name[0] = '\0';
    d->app = app_create(&d->canvas, &d->settings);
    d->view = &d->app->view;
    wait_for(d, 0);
}

void harness_go(harness *d, transition_kind kind, const char *source, const char *other)
{
    tac_error error;
    snprintf(app_go(d->app, kind, source)->other, PATH_SIZE, "%s", other);
    cr_assert(app_run_transition(d->app, &error), "%s", error.message);
    wait_for(d, 0);
}

static void pass(harness *d, input in)
{
    canvas_begin(&d->canvas, d->width, 720, 1);
    app_pass(d->app, in);
}

void wait_for(harness *d, double seconds)
{
    int32_t frames = tac_max((int32_t)ceil(seconds / 0.05 - 1e-6), 1);
    for (int32_t i = 0; i < frames; i++) {
        app_advance(d->app, d->app->now + seconds / frames);
        pass(d, d->in);
    }
}

void harness_idle(harness *d, int64_t end_ns, const char *condition)
{
    cr_assert_lt(tac_clock_ns(), end_ns, "%s never came about", condition);
    cr_assert(!d->app->error_title, "%s", d->app->error.message);
    tac_sleep_ns(2000000);
    wait_for(d, 0);
}

void give(harness *d, input_kind kind, int32_t code)
{
    input in = d->in;
    in.kind = kind;
    in.code = code;
    pass(d, in);
    if (d->holds)
        pass(d, d->in);
    else
        wait_for(d, 0);
}

void press(harness *d, int32_t key) { give(d, INPUT_KEY, key); }

void set_physical(harness *d, tac_control physical, float value)
{
    input_kind kind = INPUT_PHYSICAL;
    int32_t code = 0;
    if (physical >= TAC_MOUSE_LEFT && physical <= TAC_MOUSE_RIGHT) {
        kind = value > 0 ? INPUT_PRESS : INPUT_RELEASE;
        code = (int32_t)physical - TAC_MOUSE_LEFT;
    } else if (physical == TAC_WHEEL_UP || physical == TAC_WHEEL_DOWN) {
        kind = INPUT_WHEEL;
        d->in.amount = physical == TAC_WHEEL_UP ? 1 : -1;
    } else if (value > 0 && physical < TAC_MOUSE_LEFT) {
        kind = INPUT_KEY;
        code = physical == TAC_KEY_SPACE ? ' '
               : physical == TAC_KEY_TAB ? KEY_TAB
               : physical < TAC_KEY_1    ? 'a' + (int32_t)physical - TAC_KEY_A
                                         : 0;
    }
    d->in.physical = physical;
    d->in.value = value;
    input in = d->in;
    d->in.physical = TAC_CONTROL_NONE;
    in.kind = kind;
    in.code = code;
    pass(d, in);
    wait_for(d, 0);
}

void type_line(harness *d, const char *text)
{
    d->in.text = text;
    give(d, INPUT_TEXT, 0);
    press(d, KEY_ENTER);
}

void retype(harness *d, const char *text)
{
    d->in.control = true;
    press(d, 'a');
    d->in.control = false;
    type_line(d, text);
}

void click_at(harness *d, point at, int32_t button)
{
    d->in.pointer = at;
    give(d, INPUT_PRESS, button);
    give(d, INPUT_RELEASE, button);
}

void drag(harness *d, point from, point to)
{
    d->in.pointer = from;
    give(d, INPUT_PRESS, BUTTON_LEFT);
    d->in.pointer = to;
    give(d, INPUT_RELEASE, BUTTON_LEFT);
}

static const ui_control *find_control(const harness *d, const char *label)
{
    for (int32_t i = 0; i < d->app->ui.controls.count; i++)
        if (!strcmp(d->app->ui.controls.items[i].label, label))
            return &d->app->ui.controls.items[i];
    return NULL;
}

bool has_control(const harness *d, const char *label) { return find_control(d, label); }

box control(const harness *d, const char *label)
{
    const ui_control *found = find_control(d, label);
    cr_assert(found, "there is no '%s' on the screen", label);
    return found ? found->place : (box){0};
}

void click(harness *d, const char *label)
{
    click_at(d, box_centre(control(d, label)), BUTTON_LEFT);
}

void double_click(harness *d, const char *label)
{
    d->in.clicks = 1;
    click(d, label);
    d->in.clicks = 2;
    click_at(d, d->in.pointer, BUTTON_LEFT);
    d->in.clicks = 0;
}

void scroll_and_click(harness *d, const char *label)
{
    d->in.pointer = (point){640, 360};
    d->in.amount = 1000;
    for (int32_t turns = 0; turns < 20 && !has_control(d, label); turns++) {
        give(d, INPUT_WHEEL, 0);
        d->in.amount = -6;
    }
    click(d, label);
}

point place_of(const harness *d, tac_entity entity)
{
    const scene *s = d->view->scene;
    const actor *p = scene_actor(s, entity);
    cr_assert(p, "entity %d is not in the scene", entity);
    return p ? to_screen(&s->camera, actor_position(s, p)) : (point){0};
}

tac_entity named(const harness *d, const char *name)
{
    return tac_world_named(scene_world(d->view->scene), name);
}

int32_t shown_value(const harness *d, tac_entity entity, const char *field)
{
    const tac_world *world = scene_world(d->view->scene);
    cr_assert_geq(tac_world_field(world, field), 0, "%s", field);
    return tac_world_get(world, entity, tac_world_field(world, field));
}

int32_t count_owned(const harness *d, int32_t owner)
{
    int32_t count = 0;
    EACH_ACTOR(p, d->view->scene) count += p->owner == owner;
    return count;
}

bool was_said(const harness *d, const char *text)
{
    for (int32_t i = 0; i < d->view->log.count; i++)
        if (strstr(d->view->log.messages[i].text.text, text)) return true;
    return false;
}

rgba pixel_at(harness *d, point at)
{
    rgba *pixels = tac_allocate(tac_offset(d->canvas.height, d->canvas.width), sizeof *pixels);
    canvas_rasterize(&d->canvas, pixels);
    rgba colour = pixels[(int32_t)at.y * d->canvas.width + (int32_t)at.x];
    free(pixels);
    return colour;
}

void write_file(const char *path, const char *text)
{
    cr_assert(tac_file_write(path, (tac_bytes){(const uint8_t *)text, strlen(text)}, true, NULL));
}

/* Two writes may fall within one step of the file system's clock, so each gets its own time. */
void save_file(harness *d, const char *path, const char *text)
{
    const time_t when = ++d->saves;
    write_file(path, text);
    cr_assert(!utimensat(AT_FDCWD, path, (struct timespec[]){{when}, {when}}, 0));
    wait_for(d, 0.5);
}

void record_match(const char *path, const char *game, int32_t ticks, bool commands_only,
                  int32_t slip)
{
    record_sim(path, start_sim(load_shipped(game, NULL, NULL), 5, 2), ticks, commands_only, slip);
}

void record_sim(const char *path, tac_sim *sim, int32_t ticks, bool commands_only, int32_t slip)
{
    tac_world *world = tac_sim_tamper(sim);
    tac_draft *draft = tac_draft_create(path, false, NULL);
    tac_recorder *recorder = tac_recorder_create(
        &(tac_recorder_desc){tac_draft_sink(draft), sim, .commands_only = commands_only});
    tac_player *player = tac_player_create(tac_sim_content(sim), 1, 5, 0);
    tac_commands commands = {0};
    while (world->tick < ticks) {
        tac_commands_clear(&commands);
        tac_player_think(player, world, &commands);
        tac_recorder_before_step(recorder, commands.items, commands.count);
        tac_sim_step(sim, commands.items, commands.count);
        if (world->tick == slip)
            tac_world_set(world, 3, tac_world_field(world, "Position.x"), 40 * TAC_ONE);
        tac_recorder_after_step(recorder, tac_sim_hash(sim));
    }
    cr_assert(tac_recorder_finish(recorder, NULL) && tac_draft_commit(draft, NULL));
    tac_commands_free(&commands);
    tac_player_destroy(player);
    end_sim(sim);
}
