/* Reading <sheet>, <sprite> and <animation>. */
#include <math.h>
#include <string.h>

#include "base/fixed.h"
#include "content/looks/reader.h"

/* --- Sheets. */

/* Finds the size and the number of a sheet's frames. A frame's side is 0 if it was not given. */
static void cut_sheet(tac_look_reader *reader, const tac_xml *node, tac_sheet *sheet)
{
    const tac_media *picture = &reader->look->pictures.items[sheet->picture];
    const tac_media *mask = sheet->mask < 0 ? NULL : &reader->look->pictures.items[sheet->mask];
    if (!sheet->width) sheet->width = tac_max(picture->width, 1);
    if (!sheet->height) sheet->height = tac_max(picture->height, 1);
    if (picture->fault) return;
    sheet->frame_count = (picture->width / sheet->width) * (picture->height / sheet->height);
    if (!sheet->frame_count)
        TAC_MEDIA_MISTAKE(reader, node->spot,
                          "a frame of %d by %d does not fit in %s, which is %d by %d", sheet->width,
                          sheet->height, picture->name, picture->width, picture->height);
    if (!mask || (mask->width == picture->width && mask->height == picture->height)) return;
    if (!mask->fault)
        TAC_MEDIA_MISTAKE(reader, tac_xml_get(node, "mask").spot,
                          "the mask is %d by %d, but its picture is %d by %d", mask->width,
                          mask->height, picture->width, picture->height);
    sheet->mask = -1;
}

/* Returns -1 past the limit. */
static int32_t add_sheet(tac_look_reader *reader, const tac_xml *node, tac_sheet sheet)
{
    if (!tac_look_has_room(reader, node, reader->look->sheets.count, TAC_MAX_SHEETS)) return -1;
    TAC_APPEND(reader->look->sheets, sheet);
    return reader->look->sheets.count - 1;
}

/* A sheet replaces one of the same name in an earlier file. */
static void read_sheet(tac_look_reader *reader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "name");
    tac_text mask = tac_xml_get(node, "mask");
    tac_sheet sheet = {tac_look_text(reader, node, "name", ""), .spot = node->spot};
    sheet.picture = tac_look_media(reader, tac_xml_get(node, "file"), TAC_USE_PICTURE);
    sheet.mask = mask.text ? tac_look_media(reader, mask, TAC_USE_PICTURE) : -1;
    sheet.width = (int32_t)tac_look_number(reader, node, "width", 1, TAC_MAX_PICTURE_SIDE, 0);
    sheet.height = (int32_t)tac_look_number(reader, node, "height", 1, TAC_MAX_PICTURE_SIDE, 0);
    sheet.smooth = tac_read_bool(reader->report, node, "smooth", false);
    cut_sheet(reader, node, &sheet);
    int32_t index = tac_names_find(&reader->indexes, TAC_LOOK_SCOPE_SHEETS, sheet.name);
    if (index < 0) {
        index = add_sheet(reader, node, sheet);
        if (index >= 0) tac_names_add(&reader->indexes, TAC_LOOK_SCOPE_SHEETS, sheet.name, index);
        return;
    }
    tac_sheet *earlier = &reader->look->sheets.items[index];
    if (earlier->spot.source == node->spot.source)
        TAC_MISTAKE(reader, name.spot, "there is a sheet '%s' on line %d already", name.text,
                    tac_source_span_line(earlier->spot));
    *earlier = sheet;
}

void tac_look_read_sheets(tac_look_reader *reader)
{
    for (int32_t i = 0; i < reader->nodes.count; i++) {
        TAC_EACH_CHILD(node, reader->nodes.items[i]) {
            if (node->element == TAC_XML_SHEET) read_sheet(reader, node);
        }
    }
}

int32_t tac_look_sheet(tac_look_reader *reader, const tac_xml *node)
{
    tac_text name = tac_xml_get(node, "sheet");
    int32_t index =
        name.text ? tac_names_find(&reader->indexes, TAC_LOOK_SCOPE_SHEETS, name.text) : -1;
    if (index >= 0 || !name.text) return index;
    tac_suggestion near = {.word = name.text};
    for (int32_t i = 0; i < reader->look->sheets.count && !tac_mistakes_is_full(reader->report);
         i++)
        if (reader->look->sheets.items[i].name)
            tac_suggestion_consider(&near, reader->look->sheets.items[i].name);
    TAC_MISTAKE(reader, name.spot, "there is no sheet '%s'%s", name.text,
                tac_suggestion_or(&near, "; declare it with <sheet>"));
    return -1;
}

/* Returns a sheet whose one frame is the whole of a <sprite>'s file. */
static int32_t sheet_of_file(tac_look_reader *reader, const tac_xml *node)
{
    tac_sheet sheet = {
        .picture = tac_look_media(reader, tac_xml_get(node, "file"), TAC_USE_PICTURE), .mask = -1};
    sheet.smooth = tac_read_bool(reader->report, node, "smooth", false);
    const char *name = reader->look->pictures.items[sheet.picture].name;
    int32_t scope = TAC_LOOK_SCOPE_WHOLE_PICTURES + sheet.smooth;
    int32_t index = tac_names_find(&reader->indexes, scope, name);
    if (index >= 0) return index;
    cut_sheet(reader, node, &sheet);
    index = add_sheet(reader, node, sheet);
    if (index >= 0) tac_names_add(&reader->indexes, scope, name, index);
    return index;
}

/* --- Frames. */

static void check_frame(tac_look_reader *reader, tac_source_span spot, int32_t sheet, int32_t frame)
{
    int32_t count = reader->look->sheets.items[sheet].frame_count;
    if (count && (frame < 0 || frame >= count))
        TAC_MEDIA_MISTAKE(reader, spot, "there is no frame %d; the sheet's frames are 0 to %d",
                          frame, count - 1);
}

/* Parses "4" or "4-7". */
static bool parse_range(const char *text, int32_t *first, int32_t *last)
{
    size_t length = strcspn(text, "-");
    const char *second = text[length] ? text + length + 1 : text;
    return tac_int_parse(text, length, first) && tac_int_parse(second, strlen(second), last) &&
           *first >= 0 && *last >= 0;
}

tac_look_list tac_look_frames(tac_look_reader *reader, const tac_xml *node, int32_t sheet)
{
    tac_text_map map = {tac_xml_get(node, "frames")};
    tac_ints frames = {0};
    if (map.text.text && !map.text.text[strspn(map.text.text, ", ")])
        TAC_MISTAKE(reader, map.text.spot, "'frames' needs a number or a range, such as 4-7");
    for (tac_text word = {0}; map.text.text && tac_text_next_word(reader->arena, &map, &word);) {
        int32_t first = 0;
        int32_t last = 0;
        if (!parse_range(word.text, &first, &last)) {
            TAC_MISTAKE(reader, word.spot, "'%s' is not a frame's number, or a range such as 4-7",
                        word.text);
            break;
        }
        check_frame(reader, word.spot, sheet, tac_max(first, last));
        if (abs(last - first) >= TAC_MAX_LISTED_FRAMES - reader->listed_frame_count) {
            TAC_MISTAKE(reader, word.spot, "the look lists more than the limit of %d frames",
                        TAC_MAX_LISTED_FRAMES);
            break;
        }
        reader->listed_frame_count += abs(last - first) + 1;
        for (int32_t i = 0; i <= abs(last - first); i++)
            TAC_APPEND(frames, last < first ? first - i : first + i);
    }
    tac_look_list list = {TAC_ARENA_KEEP(reader->arena, frames), frames.count};
    free(frames.items);
    return list;
}

/* --- A machine's states. A mirror is sent only the field `state`, which is the innermost active
 * state of the first region. States are numbered before those inside them, so an outer state is
 * active while that field is within a range. */

typedef struct state_tree {
    tac_labels labels; /* the first stands for the machine itself */
    int32_t parents[TAC_MAX_LABELS];
    bool is_known[TAC_MAX_LABELS], is_parallel[TAC_MAX_LABELS];
} state_tree;

/* An extension may name a state again, but only its first mention places it. */
static void gather_states(state_tree *tree, const tac_xml *node, int32_t state, int32_t parent)
{
    if (!tree->is_known[state]) {
        const char *parallel = tac_xml_get(node, "parallel").text;
        tree->is_known[state] = true;
        tree->is_parallel[state] = parallel && tac_text_equal_ignoring_case(parallel, "true");
        tree->parents[state] = parent < state ? parent : 0;
    }
    TAC_EACH_CHILD(child, node) {
        if (child->element != TAC_XML_STATE) continue;
        int32_t inner = tac_labels_find(tree->labels, tac_xml_get(child, "name").text);
        if (inner > 0) gather_states(tree, child, inner, state);
    }
}

/* Returns the machine's field `state`, or -1 if there is no such machine. */
static int32_t read_machine(tac_look_reader *reader, const char *name, state_tree *tree,
                            tac_suggestion *near)
{
    const tac_nodes machines = reader->loader->declarations[TAC_XML_MACHINE];
    int32_t component = tac_schema_component(reader->schema, name);
    int32_t field = component < 0 ? -1 : tac_schema_field(reader->schema, component, "state");
    if (field >= 0) tree->labels = reader->schema->fields.items[field].labels;
    for (int extends = 0; extends < 2; extends++) {
        for (int32_t i = 0; i < machines.count; i++) {
            const tac_xml *node = machines.items[i];
            tac_suggestion_consider(near, tac_xml_get(node, "name").text);
            if (tac_is_extension(node) == extends && !strcmp(tac_xml_get(node, "name").text, name))
                gather_states(tree, node, 0, 0);
        }
    }
    return tree->is_known[0] ? field : -1;
}

static bool is_in_first_region(const state_tree *tree, int32_t state)
{
    for (; state; state = tree->parents[state])
        if (tree->is_parallel[tree->parents[state]] && state != tree->parents[state] + 1)
            return false;
    return true;
}

/* Returns a test of whether the state "Machine.name" is active, or NULL after a mistake. */
static const tac_expr *read_state(tac_look_reader *reader, tac_text text)
{
    const char *dot = strchr(text.text, '.');
    if (!dot) {
        TAC_MISTAKE(reader, text.spot,
                    "write a machine and one of its states, as in Guard.walking");
        return NULL;
    }
    state_tree tree = {0};
    tac_suggestion near = {.word =
                               tac_arena_text(reader->arena, text.text, (size_t)(dot - text.text))};
    const char *machine = near.word;
    int32_t field = read_machine(reader, machine, &tree, &near);
    int32_t state = tac_labels_find(tree.labels, dot + 1);
    if (field < 0) {
        TAC_MISTAKE(reader, text.spot, "no type has a machine '%s'%s", machine,
                    tac_suggestion_phrase(&near));
        return NULL;
    }
    if (state <= 0) {
        near = (tac_suggestion){.word = dot + 1};
        for (int32_t i = 1; i < tree.labels.count; i++)
            tac_suggestion_consider(&near, tree.labels.names[i]);
        TAC_MISTAKE(reader, text.spot, "%s has no state '%s'%s", machine, dot + 1,
                    tac_suggestion_phrase(&near));
        return NULL;
    }
    if (!is_in_first_region(&tree, state)) {
        TAC_MISTAKE(
            reader, text.spot,
            "players are told only the state of a machine's first parallel region, and '%s' "
            "is in another. Put its region first, or have it set a field and test that in 'when'",
            dot + 1);
        return NULL;
    }
    int32_t end = state + 1;
    while (end < tree.labels.count && tree.parents[end] >= state) end++;
    tac_resolver *resolver = reader->resolver;
    const tac_expr *now = tac_make_field(resolver, NULL, field);
    return tac_expr_both(
        reader->arena,
        tac_make_test(resolver, TAC_OP_LESS_OR_EQUAL, tac_make_int(resolver, state), now),
        tac_make_test(resolver, TAC_OP_LESS, now, tac_make_int(resolver, end)));
}

/* --- Sprites. */

static tac_animation read_animation(tac_look_reader *reader, const tac_xml *node, int32_t sheet)
{
    tac_animation animation = {tac_look_frames(reader, node, sheet)};
    animation.rate = tac_look_number(reader, node, "rate", 0, 1000, 10);
    animation.loops = tac_read_bool(reader->report, node, "loop", true);
    animation.staggers = tac_read_bool(reader->report, node, "stagger", false);
    animation.when = tac_look_condition(reader, node, "when");
    tac_text state = tac_xml_get(node, "state");
    if (!state.text) return animation;
    const tac_expr *test = read_state(reader, state);
    if (!test) return (tac_animation){0};
    if (animation.when)
        test = tac_expr_make(reader->arena, NULL,
                             (tac_expr){TAC_NODE_REAL, .kind = TAC_BOOL, .value = TAC_REAL_AND,
                                        .operands = {test, animation.when->expr}});
    animation.when = tac_look_wrap(reader, test);
    return animation;
}

/* A side that is not given follows from the frame's proportions. With neither, the longer is 2. */
static void read_size(tac_look_reader *reader, const tac_xml *node, tac_look_shape *shape)
{
    const tac_sheet *sheet = &reader->look->sheets.items[shape->sprite.sheet];
    float aspect = (float)sheet->width / (float)sheet->height;
    float width = tac_look_number(reader, node, "width", 0, 2 * TAC_DRAWING_REACH, -1);
    float height = tac_look_number(reader, node, "height", 0, 2 * TAC_DRAWING_REACH, -1);
    shape->sprite.fills_area = width < 0 && height < 0;
    if (shape->sprite.fills_area) width = 2 * fminf(aspect, 1);
    shape->half_width = fminf((width < 0 ? height * aspect : width) / 2, TAC_DRAWING_REACH);
    shape->half_height = fminf((height < 0 ? width / aspect : height) / 2, TAC_DRAWING_REACH);
}

bool tac_look_read_sprite(tac_look_reader *reader, const tac_xml *node, tac_look_shape *shape,
                          tac_animations *animations)
{
    tac_look_sprite *sprite = &shape->sprite;
    bool has_file = tac_xml_get(node, "file").text;
    if (has_file == (tac_xml_get(node, "sheet").text != NULL)) {
        TAC_MISTAKE(reader, node->spot, "<sprite> needs either 'file' or 'sheet'");
        return false;
    }
    if (!has_file) tac_refuse_attributes(reader->report, node, "smooth", "belongs on the <sheet>");
    sprite->sheet = has_file ? sheet_of_file(reader, node) : tac_look_sheet(reader, node);
    if (sprite->sheet < 0) return false;
    shape->kind = TAC_SHAPE_SPRITE;
    shape->fill = tac_look_ink(reader, node, "fill", (tac_ink){.colour = {255, 255, 255, 255}});
    read_size(reader, node, shape);
    sprite->flips = tac_read_bool(reader->report, node, "flips", false);
    sprite->frame = tac_look_formula(reader, node, "frame");
    const tac_expr *frame = sprite->frame ? sprite->frame->expr : NULL;
    if (frame && frame->node == TAC_NODE_CONSTANT && frame->kind == TAC_INT)
        check_frame(reader, tac_xml_get(node, "frame").spot, sprite->sheet, frame->value);
    sprite->first_animation = animations->count;
    TAC_EACH_CHILD(child, node) {
        tac_animation animation = read_animation(reader, child, sprite->sheet);
        if (animation.frames.count &&
            tac_look_has_room(reader, child, animations->count, TAC_MAX_LOOK_ITEMS))
            TAC_APPEND(*animations, animation);
    }
    sprite->animation_count = animations->count - sprite->first_animation;
    return true;
}
