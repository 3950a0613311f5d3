/* The public API's view of a look: a tree of parts with named attributes. */
#include <stdio.h>
#include <string.h>

#include "base/text.h"
#include "content/looks/look.h"

typedef enum part_kind {
    NO_PART,
    ROOT = TAC_LOOK_ROOT,
    DRAWING,
    SHAPE,
    CONDITION,
    BAR,
    LINK,
    DETAIL,
    ANIMATION,
    CAPTION,
    QUEUE_BUTTON, /* the last kind that is in a drawing */
    FIGURE,
    BUTTON,
    CLICK,
    SHORTCUT,
    BINDING,
    CAMERA,
    PICTURE,
    SHEET,
    PARTICLES,
    CLIP,
    SOUND,
    MUSIC,
    WIDGET,
    GIFT,
    KIND_COUNT,
} part_kind;

/* A part's id packs these three. For a part that is not in a drawing, `type` is 0 and takes no
 * bits. A widget's drawing has the number of types plus the widget's index. */
typedef struct part_address {
    part_kind kind;
    int32_t type, index;
} part_address;

enum { KIND_BITS = 5, INDEX_BITS = 11 };

_Static_assert(KIND_COUNT <= 1 << KIND_BITS && TAC_MAX_LOOK_ITEMS < 1 << INDEX_BITS &&
                   TAC_MAX_TYPES + TAC_MAX_WIDGETS < 1 << (31 - KIND_BITS - INDEX_BITS),
               "every part must have an id");

/* Returns NULL if there is none. */
static const tac_drawing *drawing_at(const tac_look *look, part_address at)
{
    int32_t widget = at.type - look->schema->types.count;
    if (widget < 0) return &look->drawings[at.type];
    return widget < look->widgets.count ? look->widgets.items[widget].drawing : NULL;
}

static bool exists(const tac_look *look, part_address at)
{
    if (at.kind >= KIND_COUNT || at.index < 0 || at.type < 0) return false;
    const tac_drawing *d = drawing_at(look, at);
    if (!d) return false;
    const int32_t counts[KIND_COUNT] = {
        [ROOT] = 1,
        [DRAWING] = 1,
        [SHAPE] = d->shape_count,
        [CONDITION] = d->condition_count,
        [BAR] = d->bar_count,
        [LINK] = d->link_count,
        [DETAIL] = d->detail_count,
        [ANIMATION] = d->animation_count,
        [CAPTION] = d->caption_count,
        [QUEUE_BUTTON] = d->queue.list >= 0 && d->queue.command >= 0,
        [FIGURE] = look->figures.count,
        [BUTTON] = look->buttons.count,
        [CLICK] = look->clicks.count,
        [SHORTCUT] = look->shortcuts.count,
        [BINDING] = look->bindings.count,
        [CAMERA] = look->camera.follows != NULL,
        [PICTURE] = look->pictures.count,
        [SHEET] = look->sheets.count,
        [PARTICLES] = look->particles.count,
        [CLIP] = look->clips.count,
        [SOUND] = look->sounds.count,
        [MUSIC] = look->music.count,
        [WIDGET] = look->widgets.count,
        [GIFT] = look->gifts.count,
    };
    return at.index < counts[at.kind];
}

/* An id that is not a part's gives NO_PART. */
static part_address address_of(const tac_look *look, int32_t part)
{
    part_address at = {(part_kind)((uint32_t)part % (1 << KIND_BITS)), 0,
                       (int32_t)((uint32_t)part >> KIND_BITS)};
    if (at.kind <= QUEUE_BUTTON)
        at = (part_address){at.kind, at.index >> INDEX_BITS, at.index % (1 << INDEX_BITS)};
    return exists(look, at) ? at : (part_address){NO_PART};
}

static int32_t id_of(const tac_look *look, part_address at)
{
    return exists(look, at) ? (at.type << INDEX_BITS | at.index) << KIND_BITS | (int32_t)at.kind
                            : 0;
}

int32_t tac_look_part(const tac_look *look, int32_t parent, const char *kind, int32_t index)
{
    static const struct {
        const char *name;
        part_kind parent;
    } kinds[KIND_COUNT] = {
        [DRAWING] = {"drawing", ROOT},
        [SHAPE] = {"shape", DRAWING},
        [CONDITION] = {"condition", DRAWING},
        [BAR] = {"bar", DRAWING},
        [LINK] = {"link", DRAWING},
        [DETAIL] = {"detail", DRAWING},
        [QUEUE_BUTTON] = {"button", DRAWING},
        [FIGURE] = {"figure", ROOT},
        [BUTTON] = {"button", ROOT},
        [CLICK] = {"click", ROOT},
        [SHORTCUT] = {"shortcut", ROOT},
        [BINDING] = {"binding", ROOT},
        [CAMERA] = {"camera", ROOT},
        [ANIMATION] = {"animation", DRAWING},
        [CAPTION] = {"text", DRAWING},
        [PICTURE] = {"picture", ROOT},
        [SHEET] = {"sheet", ROOT},
        [PARTICLES] = {"particles", ROOT},
        [CLIP] = {"clip", ROOT},
        [SOUND] = {"sound", ROOT},
        [MUSIC] = {"music", ROOT},
        [WIDGET] = {"widget", ROOT},
        [GIFT] = {"gift", ROOT},
    };
    part_address above = address_of(look, parent);
    int32_t types = look->schema->types.count;
    if (above.kind == WIDGET && !strcmp(kind, "drawing"))
        return id_of(look, (part_address){DRAWING, types + above.index, index});
    for (int32_t k = DRAWING; k < KIND_COUNT; k++) {
        if (kinds[k].parent != above.kind || strcmp(kinds[k].name, kind) != 0) continue;
        part_address at = {(part_kind)k, k == DRAWING ? index : above.type,
                           k == DRAWING ? 0 : index};
        return k == DRAWING && index >= types ? 0 : id_of(look, at);
    }
    return 0;
}

/* Its command is -1 if the part is not a button, a click or a gift. */
static tac_look_action action_at(const tac_look *look, part_address at)
{
    if (at.kind == BUTTON) return look->buttons.items[at.index];
    if (at.kind == GIFT) return look->gifts.items[at.index];
    if (at.kind == CLICK) return look->clicks.items[at.index];
    if (at.kind == WIDGET && look->widgets.items[at.index].action)
        return *look->widgets.items[at.index].action;
    return (tac_look_action){at.kind == QUEUE_BUTTON ? look->drawings[at.type].queue.command : -1};
}

/* --- Attributes. */

typedef struct attribute {
    const char *name;
    double number;
    const char *text;
    const tac_formula *formula;
    tac_type_set types;
    tac_look_list list;
    tac_phrase phrase;
} attribute;

static attribute find(const char *name, const attribute *list)
{
    while (list->name && strcmp(list->name, name) != 0) list++;
    return *list;
}

#define FIND(name, ...) find(name, (const attribute[]){__VA_ARGS__, {0}})

static double ink_number(tac_ink ink)
{
    return ink.kind ? -(double)ink.kind : (double)tac_colour_bits(ink.colour);
}

static attribute of_shape(const tac_look_shape *s, const char *name)
{
    return FIND(name, {"kind", s->kind}, {"x", s->x}, {"y", s->y}, {"half-width", s->half_width},
                {"half-height", s->half_height}, {"round", s->round}, {"points", s->point_count},
                {"fill", ink_number(s->fill)}, {"edge", ink_number(s->edge)},
                {"condition", s->needs ? __builtin_ctz(s->needs) : -1},
                {"sheet", s->kind == TAC_SHAPE_SPRITE ? s->sprite.sheet : -1},
                {"frame", .formula = s->sprite.frame}, {"flips", s->sprite.flips},
                {"fills-area", s->sprite.fills_area},
                {"first-animation", s->sprite.first_animation},
                {"animations", s->sprite.animation_count});
}

static attribute of_animation(const tac_animation *a, const char *name)
{
    return FIND(name, {"frames", .list = a->frames}, {"rate", a->rate}, {"loop", a->loops},
                {"stagger", a->staggers}, {"when", .formula = a->when});
}

static attribute of_caption(const tac_look_caption *c, const char *name)
{
    return FIND(name, {"x", c->x}, {"y", c->y}, {"size", c->size}, {"fill", ink_number(c->fill)},
                {"edge", ink_number(c->edge)}, {"when", .formula = c->when},
                {"text", .phrase = c->text});
}

static attribute of_media(const tac_media *m, const char *name)
{
    return FIND(name, {"file", .text = m->name}, {"width", m->width}, {"height", m->height},
                {"seconds", m->seconds});
}

static attribute of_sheet(const tac_sheet *s, const char *name)
{
    return FIND(name, {"name", .text = s->name}, {"picture", s->picture}, {"mask", s->mask},
                {"width", s->width}, {"height", s->height}, {"frames", s->frame_count},
                {"smooth", s->smooth});
}

static attribute of_particles(const tac_particles *p, const char *name)
{
    return FIND(name, {"rate", p->rate}, {"when", .formula = p->when}, {"x", p->x}, {"y", p->y},
                {"radius", p->radius}, {"life", p->life}, {"speed", p->speed},
                {"spread", p->spread}, {"direction", p->direction}, {"drag", p->drag},
                {"gravity", p->gravity}, {"size", p->size}, {"end-size", p->end_size},
                {"fill", ink_number(p->fill)}, {"end-fill", ink_number(p->end_fill)},
                {"fades", p->fades}, {"sheet", p->sheet}, {"frames", .list = p->frames});
}

static attribute of_sound(const tac_sound *s, const char *name)
{
    return FIND(name, {"clips", .list = s->clips}, {"volume", s->volume}, {"limit", s->limit},
                {"vary", s->vary}, {"placed", s->is_placed}, {"command", s->command},
                {"for", .types = s->units}, {"when", .formula = s->when});
}

static attribute of_music(const tac_music *m, const char *name)
{
    return FIND(name, {"clip", m->clip}, {"volume", m->volume}, {"when", .formula = m->when});
}

static attribute of_action(const tac_look *look, tac_look_action a, const char *name)
{
    tac_open_arguments open = tac_look_open_arguments(look->schema, &a);
    return FIND(name, {"command", a.command}, {"label", .text = a.label}, {"key", a.key},
                {"icon", a.icon}, {"menu", a.in_menu}, {"ground", a.ground}, {"type", a.type},
                {"for", .types = a.units}, {"on", .types = a.targets}, {"when", .formula = a.when},
                {"enabled", .formula = a.enabled}, {"point", open.x >= 0}, {"target", open.entity},
                {"about", .phrase = a.about}, {"resigns", a.resigns},
                {"drag-x", a.drags ? a.drag_start[0] : -1},
                {"drag-y", a.drags ? a.drag_start[1] : -1});
}

static attribute of_widget(const tac_look *look, const tac_widget *w, const char *name)
{
    attribute own = FIND(
        name, {"kind", w->kind}, {"anchor", w->anchor}, {"direction", w->direction},
        {"align", w->align}, {"gap", w->gap}, {"padding", w->padding}, {"width", w->width},
        {"height", w->height}, {"size", w->size}, {"bold", w->is_bold},
        {"fill", ink_number(w->fill)}, {"edge", ink_number(w->edge)}, {"seconds", w->seconds},
        {"value", .formula = w->value}, {"max", .formula = w->max}, {"done", .formula = w->done},
        {"failed", .formula = w->failed}, {"subject", .formula = w->subject},
        {"of-entity", w->subject && w->subject->expr->kind == TAC_ENTITY},
        {"text", .phrase = w->text}, {"speaker", .phrase = w->speaker});
    return own.name || !w->action ? own : of_action(look, *w->action, name);
}

static attribute attribute_of(const tac_look *look, int32_t part, const char *name)
{
    part_address at = address_of(look, part);
    const tac_drawing *d = drawing_at(look, at);
    switch (at.kind) {
    case WIDGET: return of_widget(look, &look->widgets.items[at.index], name);
    case ROOT:
        return FIND(name, {"title", .text = look->title}, {"about", .text = look->about},
                    {"span", look->span}, {"fill", tac_colour_bits(look->ground)},
                    {"patches", tac_colour_bits(look->patches)},
                    {"blocked", tac_colour_bits(look->blocked)}, {"rocks", look->rocky},
                    {"panels", look->has_panels}, {"marker-sound", look->marker_sound});
    case DRAWING:
        return FIND(name, {"label", .text = d->label}, {"about", .text = d->about},
                    {"size", d->size}, {"reach", d->reach}, {"layer", d->layer},
                    {"turns", d->turns}, {"selectable", d->selectable},
                    {"faces", .formula = d->faces}, {"faint", .formula = d->faint},
                    {"range", .formula = d->range}, {"queue", d->queue.list},
                    {"progress", .formula = d->queue.progress}, {"y-sort", d->sorts_by_y},
                    {"queue-position", d->queue.list < 0 ? -1 : d->queue.position},
                    {"first-particles", d->first_stream}, {"particles", d->stream_count});
    case ANIMATION: return of_animation(&d->animations[at.index], name);
    case CAPTION: return of_caption(&d->captions[at.index], name);
    case PICTURE: return of_media(&look->pictures.items[at.index], name);
    case CLIP: return of_media(&look->clips.items[at.index], name);
    case SHEET: return of_sheet(&look->sheets.items[at.index], name);
    case PARTICLES: return of_particles(&look->particles.items[at.index], name);
    case SOUND: return of_sound(&look->sounds.items[at.index], name);
    case MUSIC: return of_music(&look->music.items[at.index], name);
    case SHAPE: return of_shape(&d->shapes[at.index], name);
    case CONDITION: return FIND(name, {"when", .formula = d->conditions[at.index]});
    case DETAIL: return FIND(name, {"when", .formula = d->details[at.index].when});
    case BAR: {
        const tac_look_bar *b = &d->bars[at.index];
        return FIND(name, {"label", .text = b->label}, {"value", .formula = b->value},
                    {"max", .formula = b->max}, {"when", .formula = b->when},
                    {"fill", ink_number(b->fill)});
    }
    case LINK: {
        const tac_look_link *l = &d->links[at.index];
        return FIND(name, {"to", .formula = l->to}, {"x", .formula = l->x}, {"y", .formula = l->y},
                    {"when", .formula = l->when}, {"fill", ink_number(l->fill)},
                    {"always", l->always});
    }
    case FIGURE: {
        const tac_figure *f = &look->figures.items[at.index];
        return FIND(name, {"label", .text = f->label}, {"of", .formula = f->of},
                    {"fill", tac_colour_bits(f->colour)}, {"top", (f->show & TAC_SHOW_TOP) != 0},
                    {"table", (f->show & TAC_SHOW_TABLE) != 0},
                    {"world", (f->show & TAC_SHOW_WORLD) != 0},
                    {"allies", (f->show & TAC_SHOW_ALLIES) != 0});
    }
    case SHORTCUT: {
        const tac_shortcut *s = &look->shortcuts.items[at.index];
        return FIND(name, {"label", .text = s->label}, {"key", s->key}, {"all", s->all},
                    {"for", .types = s->types}, {"where", .formula = s->where});
    }
    case BINDING: {
        const tac_binding *b = &look->bindings.items[at.index];
        return FIND(name, {"input", b->input}, {"control", b->control}, {"sign", b->sign},
                    {"reach", b->reach}, {"label", .text = b->label},
                    {"name", .text = tac_control_name((int32_t)b->control)});
    }
    case CAMERA:
        return FIND(name, {"follows", .formula = look->camera.follows}, {"span", look->camera.span},
                    {"smoothing", look->camera.smoothing});
    case QUEUE_BUTTON:
    case BUTTON:
    case GIFT:
    case CLICK: return of_action(look, action_at(look, at), name);
    default: return (attribute){0};
    }
}

double tac_look_get_number(const tac_look *look, int32_t part, const char *name)
{
    return attribute_of(look, part, name).number;
}

const char *tac_look_get_text(const tac_look *look, int32_t part, const char *name)
{
    return attribute_of(look, part, name).text;
}

const tac_formula *tac_look_get_formula(const tac_look *look, int32_t part, const char *name)
{
    return attribute_of(look, part, name).formula;
}

tac_phrase tac_look_get_phrase(const tac_look *look, int32_t part, const char *name)
{
    return attribute_of(look, part, name).phrase;
}

const bool *tac_look_get_types(const tac_look *look, int32_t part, const char *name)
{
    return attribute_of(look, part, name).types;
}

const float *tac_look_get_points(const tac_look *look, int32_t shape)
{
    part_address at = address_of(look, shape);
    return at.kind == SHAPE ? drawing_at(look, at)->shapes[at.index].points : NULL;
}

const int32_t *tac_look_get_list(const tac_look *look, int32_t part, const char *name,
                                 int32_t *count)
{
    tac_look_list list = attribute_of(look, part, name).list;
    *count = list.count;
    return list.items;
}

tac_bytes tac_look_get_bytes(const tac_look *look, int32_t part)
{
    part_address at = address_of(look, part);
    if (at.kind == PICTURE) return look->pictures.items[at.index].bytes;
    return at.kind == CLIP ? look->clips.items[at.index].bytes : (tac_bytes){0};
}

const tac_tile_map *tac_look_tiles(const tac_look *look) { return look->tiles; }

/* --- Evaluating parts. */

const char *tac_look_name_seat(tac_look *look, int32_t seat, const char *name)
{
    TAC_ASSERT(seat >= 1 && seat <= TAC_MAX_SEATS && name);
    char **kept = &look->seat_names[seat - 1];
    if (!*kept) *kept = TAC_ARENA_NEW(&look->arena, char, TAC_NAME_SIZE);
    tac_text_copy_printable(*kept, TAC_NAME_SIZE, name, strlen(name));
    return *kept;
}

size_t tac_look_format(const tac_look *look, int32_t part, const tac_world *world, int32_t viewer,
                       tac_entity entity, char *out, size_t size)
{
    part_address at = address_of(look, part);
    tac_phrase phrase = at.kind == DETAIL    ? look->drawings[at.type].details[at.index].text
                        : at.kind == CAPTION ? drawing_at(look, at)->captions[at.index].text
                                             : action_at(look, at).about;
    tac_buffer text = {0};
    tac_phrase_print(look, phrase, &(tac_formula_scope){world, entity, .viewer = viewer}, &text);
    size_t length = (size_t)snprintf(out, size, "%s", tac_buffer_text(&text));
    tac_buffer_free(&text);
    return length;
}

static void sum_figure(const tac_figure *figure, const tac_world *world, float *values)
{
    int32_t seats = tac_world_seat_count(world);
    for (int32_t type = 1; type < world->schema->types.count; type++) {
        int32_t rows = 0;
        const tac_entity *ids = figure->counted[type] ? tac_world_ids(world, type, &rows) : NULL;
        const int32_t *owners = tac_world_owners(world, type);
        for (int32_t row = 0; row < rows; row++) {
            tac_formula_scope scope = {world, ids[row]};
            if (!ids[row] || !tac_formula_holds(figure->where, &scope)) continue;
            float value = figure->value ? (float)tac_formula_value(figure->value, &scope) : 1;
            values[0] += value;
            if (owners[row] >= 1 && owners[row] <= seats) values[owners[row]] += value;
        }
    }
}

void tac_look_measure(const tac_look *look, int32_t figure, const tac_world *world, float *values)
{
    part_address at = address_of(look, figure);
    TAC_ASSERT(at.kind == FIGURE);
    const tac_figure *f = &look->figures.items[at.index];
    for (int32_t seat = 0; seat <= tac_world_seat_count(world); seat++) {
        tac_formula_scope scope = {world, seat ? tac_world_seat(world, seat) : TAC_WORLD_ID,
                                   .viewer = seat};
        values[seat] = f->counted ? 0 : (float)tac_formula_value(f->value, &scope);
    }
    if (f->counted) sum_figure(f, world, values);
}

int32_t tac_look_arguments(const tac_look *look, int32_t part, const tac_world *world, int32_t seat,
                           tac_entity entity, tac_entity target, tac_fixed x, tac_fixed y,
                           bool queued, int32_t *arguments)
{
    tac_look_action action = action_at(look, address_of(look, part));
    tac_open_arguments open = tac_look_open_arguments(look->schema, &action);
    const tac_signature *signature = &look->schema->commands.items[action.command];
    tac_formula_scope scope = {world, entity, target, seat};
    for (int32_t a = 0; a < signature->argument_count; a++) {
        const tac_argument *argument = &signature->arguments[a];
        int32_t value = a == open.x ? x : a == open.y ? y : 0;
        if (argument->kind != TAC_FIXED) value = tac_fixed_floor(value);
        if (a != open.x && a != open.y) value = argument->default_value;
        if (a == open.entity) value = target;
        if (a == open.queued) value = queued;
        arguments[a] = action.arguments[a]
                           ? tac_formula_bits(action.arguments[a], &scope, argument->kind)
                           : tac_min(tac_max(value, argument->low), argument->high);
    }
    return signature->argument_count;
}
