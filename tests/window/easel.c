/* Writing small pictures, and reading back what a scene draws. */
#include "window/easel.h"

#include <zlib.h>

#include "platform/files.h"
#include <tactus/kit.h>

static const char letters[] = "rgbwk";

static rgba colour_of_letter(char letter)
{
    const rgba colours[] = {RED, GREEN, BLUE, WHITE, BLACK};
    const char *found = strchr(letters, letter);
    return found ? colours[found - letters] : (rgba){0};
}

static void add_number(tac_buffer *out, size_t value)
{
    for (int shift = 24; shift >= 0; shift -= 8) tac_buffer_byte(out, (uint8_t)(value >> shift));
}

static void add_chunk(tac_buffer *out, const char *name, const uint8_t *data, size_t size)
{
    add_number(out, size);
    tac_buffer_print(out, "%s", name);
    tac_buffer_append(out, data, size);
    add_number(out, crc32(0, out->data + out->size - size - 4, (uInt)size + 4));
}

void write_picture(const char *path, const char *rows, int32_t scale)
{
    size_t side = (size_t)scale;
    size_t columns = strcspn(rows, " ");
    size_t height = (strlen(rows) + 1) / (columns + 1) * side;
    tac_buffer plain = {0};
    tac_buffer header = {0};
    tac_buffer file = {0};
    for (size_t y = 0; y < height; y++) {
        tac_buffer_byte(&plain, 0);
        for (size_t x = 0; x < columns * side; x++) {
            rgba colour = colour_of_letter(rows[y / side * (columns + 1) + x / side]);
            tac_buffer_append(&plain, &colour, sizeof colour);
        }
    }
    add_number(&header, columns * side);
    add_number(&header, height);
    tac_buffer_append(&header, "\10\6\0\0", 5);
    uLongf size = compressBound(plain.size);
    uint8_t *packed = tac_allocate(size, 1);
    cr_assert_eq(compress2(packed, &size, plain.data, plain.size, Z_BEST_SPEED), Z_OK);
    tac_buffer_print(&file, "\x89PNG\r\n\x1a\n");
    add_chunk(&file, "IHDR", header.data, header.size);
    add_chunk(&file, "IDAT", packed, size);
    add_chunk(&file, "IEND", packed, 0);
    cr_assert(tac_file_write(path, tac_buffer_bytes(&file), true, NULL));
    free(packed);
    tac_buffer_free(&plain);
    tac_buffer_free(&header);
    tac_buffer_free(&file);
}

easel *easel_open(harness *d, const char *xml, float zoom)
{
    easel *e = TAC_NEW(easel);
    tac_error error = {0};
    write_file("game.xml", xml);
    e->content = tac_content_load_path(
        "game.xml", NULL, 0, &(tac_content_desc){.natives = tac_kit(), .checks_media = true},
        &error);
    cr_assert(e->content, "%s", error.message);
    e->match = tac_match_create(&(tac_sim_desc){e->content, 1, 2}, &error);
    cr_assert(e->match, "%s", error.message);
    e->scene = scene_of_match(e->match);
    e->harness = d;
    e->canvas = &d->canvas;
    e->scene->camera = (camera){
        {EASEL_SIDE / zoom / 2, EASEL_SIDE / zoom / 2}, zoom, {0, 0, EASEL_SIDE, EASEL_SIDE}};
    easel_draw(e);
    return e;
}

void easel_use_bundle(easel *e, const tac_bundle *bundle)
{
    camera view = e->scene->camera;
    scene_destroy(e->scene);
    e->scene = scene_create(tac_match_world(e->match), bundle);
    e->scene->camera = view;
    scene_show(e->scene, tac_match_world(e->match));
    easel_draw(e);
}

void easel_close(easel *e)
{
    scene_destroy(e->scene);
    tac_match_destroy(e->match);
    tac_content_destroy(e->content);
    free(e);
}

void easel_step(easel *e, int32_t ticks)
{
    while (ticks--) {
        cr_assert(tac_match_step(e->match, NULL));
        scene_show(e->scene, tac_match_world(e->match));
    }
    easel_draw(e);
}

void easel_draw(easel *e)
{
    canvas_begin(e->canvas, EASEL_SIDE, EASEL_SIDE, 1);
    scene_draw(e->scene, e->canvas, NULL);
    canvas_rasterize(e->canvas, e->pixels);
}

char letter_at(const easel *e, float x, float y)
{
    point at = to_screen(&e->scene->camera, (point){x, y});
    cr_assert(box_contains(e->scene->camera.port, at));
    rgba found = e->pixels[(int32_t)at.y * EASEL_SIDE + (int32_t)at.x];
    for (const char *letter = letters; *letter; letter++) {
        rgba c = colour_of_letter(*letter);
        if (abs(c.r - found.r) + abs(c.g - found.g) + abs(c.b - found.b) < 8) return *letter;
    }
    return '?';
}

short_string letters_in(const easel *e, box area, int32_t columns, int32_t rows)
{
    short_string said = {0};
    char *out = said.text;
    for (int32_t y = 0; y < rows; y++) {
        if (y) *out++ = ' ';
        for (int32_t x = 0; x < columns; x++)
            *out++ = letter_at(e, area.x + area.w * ((float)x + 0.5F) / (float)columns,
                               area.y + area.h * ((float)y + 0.5F) / (float)rows);
    }
    return said;
}
