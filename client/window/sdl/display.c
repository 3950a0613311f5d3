/* SDL's window, renderer and events. */
#include "sdl/display.h"

#include <SDL.h>
#include <string.h>

#include "sdl/gamepad.h"

struct display {
    SDL_Window *window;
    SDL_Renderer *renderer; /* NULL with the software renderer */
    SDL_Texture *texture;
    bool texture_lost, is_full_screen;
    tac_ints indices;
    TAC_ARRAY(rgba) pixels;
    input state;
    SDL_Event event;
    char *lent; /* the last event's text, which SDL allocated */
};

/* With no display, SDL falls back on one of these drivers, whose windows nobody can see. */
static bool is_seen(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return driver && strcmp(driver, "offscreen") != 0 && strcmp(driver, "dummy") != 0 &&
           strcmp(driver, "evdev") != 0;
}

static bool make_texture(display *d)
{
    SDL_BlendMode over = SDL_ComposeCustomBlendMode(
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD,
        SDL_BLENDFACTOR_ONE, SDL_BLENDFACTOR_ONE_MINUS_SRC_ALPHA, SDL_BLENDOPERATION_ADD);
    if (d->texture) SDL_DestroyTexture(d->texture);
    d->texture = SDL_CreateTexture(d->renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STATIC,
                                   ATLAS_SIDE, ATLAS_SIDE);
    return d->texture && !SDL_SetTextureBlendMode(d->texture, over) &&
           !SDL_SetTextureScaleMode(d->texture, SDL_ScaleModeLinear);
}

static void open_renderer(display *d)
{
    d->renderer =
        SDL_CreateRenderer(d->window, -1, SDL_RENDERER_ACCELERATED | SDL_RENDERER_PRESENTVSYNC);
    d->texture_lost = true;
    if (!d->renderer || make_texture(d)) return;
    SDL_DestroyRenderer(d->renderer);
    d->renderer = NULL;
}

/* X11 and Windows show a picture from memory. Wayland's and the console's drivers do so only
 * through OpenGL, which Mesa can run on the CPU. */
static bool needs_opengl(void)
{
    const char *driver = SDL_GetCurrentVideoDriver();
    return !strcmp(driver, "wayland") || !strcmp(driver, "KMSDRM");
}

static void explain_failure(tac_error *error)
{
    tac_error_set(error, TAC_ERROR_USAGE, "cannot open a window: %s%s", SDL_GetError(),
                  needs_opengl() ? ". Without X11, SDL needs OpenGL even with --software: install "
                                   "Mesa, or set SDL_VIDEODRIVER=x11"
                                 : "");
}

static bool open_surface(display *d)
{
    SDL_SetHint(SDL_HINT_FRAMEBUFFER_ACCELERATION, needs_opengl() ? "1" : "0");
    return SDL_GetWindowSurface(d->window);
}

display *display_open(const int32_t size[2], bool software, tac_error *error)
{
    SDL_SetHint(SDL_HINT_MOUSE_FOCUS_CLICKTHROUGH, "1");
    SDL_SetHint(SDL_HINT_VIDEO_X11_NET_WM_BYPASS_COMPOSITOR, "0");
    /* Where Wayland is not available, trying it prints an error that would mislead the user. SDL
     * before 2.0.22 has no name for this hint, and ignores it. */
    if (!strcmp(SDL_GetPlatform(), "Linux") && !getenv("XDG_RUNTIME_DIR") &&
        !getenv("WAYLAND_DISPLAY") && !getenv("WAYLAND_SOCKET"))
        SDL_SetHintWithPriority("SDL_VIDEODRIVER", "x11,KMSDRM", SDL_HINT_DEFAULT);
    display *d = TAC_NEW(display);
    if (!SDL_Init(SDL_INIT_VIDEO) && is_seen())
        d->window =
            SDL_CreateWindow("Tactus", SDL_WINDOWPOS_CENTERED, SDL_WINDOWPOS_CENTERED, size[0],
                             size[1], SDL_WINDOW_RESIZABLE | SDL_WINDOW_ALLOW_HIGHDPI);
    if (!d->window) {
        if (is_seen())
            explain_failure(error);
        else
            tac_error_set(error, TAC_ERROR_USAGE,
                          "there is no display to open a window on. These need none: 'tactus run' "
                          "plays a match offline, "
                          "'tactus-server' hosts one, 'tactus bot' joins one, and 'tactus replay "
                          "render' draws pictures and films");
        display_close(d);
        return NULL;
    }
    SDL_InitSubSystem(SDL_INIT_GAMECONTROLLER); /* if it fails, there are no gamepads */
    SDL_SetWindowMinimumSize(d->window, 640, 360);
    if (!software) open_renderer(d);
    if (!d->renderer && !open_surface(d)) {
        explain_failure(error);
        display_close(d);
        return NULL;
    }
    d->state.pointer = (point){-100, -100};
    SDL_StartTextInput();
    return d;
}

void display_close(display *d)
{
    if (d->renderer) SDL_DestroyRenderer(d->renderer);
    if (d->window) SDL_DestroyWindow(d->window);
    SDL_free(d->lent);
    free(d->indices.items);
    free(d->pixels.items);
    free(d);
    SDL_Quit();
}

static void size_in_pixels(const display *d, int *width, int *height)
{
    const SDL_Surface *surface = d->renderer ? NULL : SDL_GetWindowSurface(d->window);
    if (d->renderer) {
        SDL_GetRendererOutputSize(d->renderer, width, height);
    } else if (surface) {
        *width = surface->w;
        *height = surface->h;
    }
}

static point in_pixels(const display *d, int x, int y)
{
    int pixels = 1;
    int points = 1;
    int height = 0;
    size_in_pixels(d, &pixels, &height);
    SDL_GetWindowSize(d->window, &points, &height);
    return point_scale((point){(float)x, (float)y}, (float)pixels / (float)tac_max(points, 1));
}

/* Digits are known by their physical position, and so are letters on a keyboard with no Latin
 * ones. */
static int32_t key_of(SDL_Keysym key)
{
    static const SDL_Keycode named[] = {SDLK_LEFT, SDLK_RIGHT, SDLK_UP,   SDLK_DOWN,
                                        SDLK_HOME, SDLK_END,   SDLK_PAUSE};
    for (int32_t i = 0; i < TAC_COUNT(named); i++)
        if (key.sym == named[i]) return KEY_LEFT + i;
    if (key.sym >= SDLK_F1 && key.sym <= SDLK_F12) return KEY_F1 + key.sym - SDLK_F1;
    if (key.scancode >= SDL_SCANCODE_1 && key.scancode <= SDL_SCANCODE_0)
        return '0' + ((int32_t)key.scancode - SDL_SCANCODE_1 + 1) % 10;
    if (key.sym == SDLK_KP_ENTER) return KEY_ENTER;
    if (key.sym == SDLK_KP_PLUS || key.sym == SDLK_KP_MINUS)
        return key.sym == SDLK_KP_PLUS ? '+' : '-';
    if (key.sym > 0 && key.sym <= KEY_DELETE) return key.sym;
    return key.scancode >= SDL_SCANCODE_A && key.scancode <= SDL_SCANCODE_Z
               ? 'a' + (int32_t)key.scancode - SDL_SCANCODE_A
               : 0;
}

/* Modifiers are tracked through the events, so that each click has those that were held at the
 * time. */
static void take_key(display *d, const SDL_KeyboardEvent *key)
{
    input *in = &d->state;
    in->shift = key->keysym.mod & KMOD_SHIFT;
    in->control = key->keysym.mod & KMOD_CTRL;
    int32_t code = key->type == SDL_KEYDOWN ? key_of(key->keysym) : 0;
    if ((int32_t)key->keysym.scancode < TAC_MOUSE_LEFT) {
        in->kind = INPUT_PHYSICAL;
        in->physical = (tac_control)key->keysym.scancode;
        in->value = key->type == SDL_KEYDOWN ? 1.0F : 0.0F;
        in->repeats = key->repeat;
    }
    if (code == 'v' && in->control) {
        in->text = d->lent = SDL_GetClipboardText();
        in->kind = in->text ? INPUT_TEXT : INPUT_NONE;
    } else if (code) {
        in->kind = INPUT_KEY;
        in->code = code;
    }
}

static void take_event(display *d, const SDL_Event *e)
{
    input *in = &d->state;
    switch (e->type) {
    case SDL_QUIT: in->kind = INPUT_QUIT; break;
    case SDL_MOUSEMOTION:
        in->kind = INPUT_PHYSICAL;
        in->pointer = in_pixels(d, e->motion.x, e->motion.y);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        if (e->button.button < SDL_BUTTON_LEFT || e->button.button > SDL_BUTTON_X2) break;
        in->code = e->button.button - SDL_BUTTON_LEFT;
        in->kind = in->code >= BUTTON_COUNT         ? INPUT_PHYSICAL
                   : e->type == SDL_MOUSEBUTTONDOWN ? INPUT_PRESS
                                                    : INPUT_RELEASE;
        in->physical = (tac_control)(TAC_MOUSE_LEFT + in->code);
        in->value = e->type == SDL_MOUSEBUTTONDOWN ? 1.0F : 0.0F;
        in->clicks = e->button.clicks;
        in->pointer = in_pixels(d, e->button.x, e->button.y);
        break;
    case SDL_MOUSEWHEEL:
        in->kind = INPUT_WHEEL;
        in->amount = e->wheel.preciseY;
        if (e->wheel.y) in->physical = e->wheel.y > 0 ? TAC_WHEEL_UP : TAC_WHEEL_DOWN;
        in->value = 1;
        break;
    case SDL_WINDOWEVENT:
        if (e->window.event == SDL_WINDOWEVENT_FOCUS_LOST) in->kind = INPUT_FOCUS_LOST;
        if (e->window.event != SDL_WINDOWEVENT_CLOSE) break;
        in->kind = INPUT_CLOSE;
        SDL_FlushEvent(SDL_QUIT); /* which SDL has queued because this is the last window */
        break;
    case SDL_KEYDOWN:
    case SDL_KEYUP: take_key(d, &e->key); break;
    case SDL_TEXTINPUT:
        in->kind = INPUT_TEXT;
        in->text = e->text.text;
        break;
    case SDL_DROPFILE:
        in->kind = INPUT_FILE;
        in->text = d->lent = e->drop.file;
        break;
    case SDL_RENDER_DEVICE_RESET: d->texture_lost = d->renderer && make_texture(d); break;
    default: gamepad_take_event(e, in); break;
    }
}

bool display_poll(display *d, input *in)
{
    SDL_free(d->lent);
    d->lent = NULL;
    d->state.kind = INPUT_NONE;
    d->state.code = d->state.clicks = 0;
    d->state.physical = TAC_CONTROL_NONE;
    d->state.repeats = false;
    while (!d->state.kind && SDL_PollEvent(&d->event)) take_event(d, &d->event);
    *in = d->state;
    in->hovering = SDL_GetMouseFocus() == d->window && SDL_GetKeyboardFocus() == d->window;
    return in->kind;
}

const char *display_key_name(tac_control key)
{
    return SDL_GetKeyName(SDL_GetKeyFromScancode((SDL_Scancode)key));
}

void display_set_full_screen(display *d, bool full)
{
    if (full == d->is_full_screen) return;
    d->is_full_screen = full;
    SDL_SetWindowFullscreen(d->window, full ? SDL_WINDOW_FULLSCREEN_DESKTOP : 0);
    SDL_SetWindowGrab(d->window, full ? SDL_TRUE : SDL_FALSE);
}

void display_wait(double seconds)
{
    if (seconds > 0) SDL_WaitEventTimeout(NULL, (int)ceil(seconds * 1000));
}

double display_period(const display *d)
{
    SDL_DisplayMode mode = {0};
    SDL_GetCurrentDisplayMode(SDL_GetWindowDisplayIndex(d->window), &mode);
    if (SDL_GetWindowFlags(d->window) & (SDL_WINDOW_MINIMIZED | SDL_WINDOW_HIDDEN)) return 0.1;
    /* The period is a little short, so that a renderer that waits for vsync sets the rate. */
    return (d->renderer ? 0.8 : 1.0) / (mode.refresh_rate > 0 ? mode.refresh_rate : 60);
}

void display_begin(display *d, canvas *c, const preferences *p)
{
    int width = 1;
    int height = 1;
    size_in_pixels(d, &width, &height);
    canvas_begin(c, width, height, preferences_scale(p, width, height));
}

static void show_painted(display *d, const canvas *c)
{
    SDL_Surface *screen = SDL_GetWindowSurface(d->window);
    if (!screen || screen->w != c->width || screen->h != c->height) return;
    TAC_RESERVE(d->pixels, c->width * c->height);
    canvas_rasterize(c, d->pixels.items);
    SDL_ConvertPixels(c->width, c->height, SDL_PIXELFORMAT_RGBA32, d->pixels.items, 4 * c->width,
                      screen->format->format, screen->pixels, screen->pitch);
    SDL_UpdateWindowSurface(d->window);
}

static void upload(const display *d, const atlas *a, tile t)
{
    if (t.w)
        SDL_UpdateTexture(d->texture, &(SDL_Rect){t.x, t.y, t.w, t.h}, atlas_row(a, &t, 0),
                          4 * ATLAS_SIDE);
}

static void upload_changes(display *d, atlas *a)
{
    if (d->texture_lost) a->dirty[0] = (tile){0, 0, REGION_COUNT * REGION_SIDE, REGION_SIDE};
    for (tile *t = a->dirty; t < a->dirty + REGION_COUNT; *t++ = (tile){0}) upload(d, a, *t);
    for (shelf *row = a->shelves.items; row < a->shelves.items + a->shelves.count; row++) {
        if (d->texture_lost) row->uploaded = 0;
        upload(d, a, (tile){row->uploaded, row->y, row->used - row->uploaded, row->h});
        row->uploaded = row->used;
    }
    d->texture_lost = false;
}

void display_show(display *d, canvas *c)
{
    static const int32_t corners[] = {0, 1, 2, 0, 2, 3};
    if (!d->renderer) {
        show_painted(d, c);
        return;
    }
    upload_changes(d, &c->atlas);
    int32_t count = c->vertices.count / 4 * 6;
    for (int32_t i = d->indices.count; i < count; i++)
        TAC_APPEND(d->indices, i / 6 * 4 + corners[i % 6]);
    const vertex *v = c->vertices.items;
    SDL_SetRenderDrawColor(d->renderer, 0, 0, 0, 255);
    SDL_RenderClear(d->renderer);
    /* The colours are ints in SDL 2.0.18, and SDL_Colors after it. */
    if (count)
        SDL_RenderGeometryRaw(d->renderer, d->texture, &v->x, sizeof *v, (const void *)&v->colour,
                              sizeof *v, &v->u, sizeof *v, c->vertices.count, d->indices.items,
                              count, sizeof *d->indices.items);
    SDL_RenderPresent(d->renderer);
}
