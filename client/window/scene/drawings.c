/* Drawing a type's shapes, sprites and texts, on the map or in a panel. */
#include "scene/scene.h"

/* The heights of text, in pixels. Smaller text is left out, and larger text stops growing. */
#define SMALLEST_TEXT 5.0F
#define LARGEST_TEXT 200.0F

static double value_in(const scene *s, const drawing_pose *pose, const tac_formula *formula)
{
    return pose->entity ? scene_value(s, formula, pose->entity)
                        : tac_formula_preview(formula, scene_world(s), pose->owner, pose->type);
}

/* A type's picture shows what needs no condition, or if there is nothing such, what needs the
 * first. */
static uint32_t conditions_of(const scene *s, const drawing_pose *pose)
{
    if (pose->values) return pose->values->conditions;
    if (pose->actor) return pose->actor->conditions;
    const look_drawing *d = drawing_of(s, pose->type);
    uint32_t conditions = 0;
    for (int32_t i = 0; pose->entity && i < d->condition_count; i++)
        conditions |= (uint32_t)scene_holds(s, d->conditions[i], pose->entity) << i;
    bool is_bare = !pose->entity;
    for (int32_t i = 0; i < d->piece_count; i++) is_bare &= d->pieces[i].is_conditional;
    return conditions | is_bare;
}

/* A type's picture is still. */
static int32_t frame_of(const scene *s, const drawing_pose *pose, const look_sprite *sprite)
{
    const actor *p = pose->actor;
    if (pose->values)
        return sprite_frame(s, sprite,
                            pose->values->sprites[sprite - pose->values->drawing->sprites], 0,
                            scene_fraction(s));
    if (p) {
        const sprite_state *states = &s->now.sprites.items[p->first_sprite];
        return sprite_frame(s, sprite, states[sprite - drawing_of(s, p->type)->sprites], p->key,
                            scene_fraction(s));
    }
    for (int32_t a = 0; a < sprite->animation_count; a++) {
        const look_animation *animation = &sprite->animations[a];
        if (animation->when && value_in(s, pose, animation->when) == 0) continue;
        return pose->entity
                   ? sprite_frame(s, sprite, (sprite_state){a}, pose->entity, scene_fraction(s))
                   : animation->frames[0];
    }
    return (int32_t)clamp((float)value_in(s, pose, sprite->frame), -1, 1e9F);
}

/* A sprite that heads left is mirrored from side to side. One that also rotates is mirrored about
 * its heading, so that it is never upside down. */
static void put_sprite(const scene *s, canvas *c, const drawing_pose *pose,
                       const look_sprite *sprite, point heading)
{
    point across = point_scale(heading, pose->half.x * c->scale);
    point down = point_scale((point){-heading.y, heading.x}, pose->half.y * c->scale);
    if (sprite->flips && pose->actor && pose->actor->heads_left) {
        if (!drawing_of(s, pose->type)->rotates) across = point_scale(across, -1);
        if (heading.x < 0.2F) down = point_scale(down, -1);
    }
    quad to = quad_part((quad){point_scale(pose->middle, c->scale), across, down},
                        box_centred(sprite->middle, 2 * sprite->half.x, 2 * sprite->half.y));
    picture_frame frame = sheet_frame(sprite->sheet, frame_of(s, pose, sprite));
    rgba owner = seat_colour(s, pose->owner);
    picture_put(c, &frame, to, owner,
                colour_multiplied(ink_colour(sprite->fill, owner), pose->tint));
}

static void put_caption(const scene *s, canvas *c, const drawing_pose *pose,
                        const look_caption *caption)
{
    float pixels = caption->size * min_float(pose->half.x, pose->half.y) * c->scale;
    const char *known =
        pose->values ? pose->values->captions[caption - pose->values->drawing->captions] : NULL;
    if (pixels < SMALLEST_TEXT ||
        (pose->values ? !known : !scene_holds(s, caption->when, pose->entity)))
        return;
    short_string said =
        known ? string_of("%s", known) : scene_phrase(s, caption->part, pose->entity);
    rgba owner = seat_colour(s, pose->owner);
    pen p = {min_float(pixels, LARGEST_TEXT) / c->scale,
             colour_multiplied(ink_colour(caption->edge, owner), pose->tint), FACE_BOLD};
    point middle = point_add(
        pose->middle, (point){caption->middle.x * pose->half.x, caption->middle.y * pose->half.y});
    box b = box_centred(middle, text_width(c, p, said.text), line_height(p));
    b.w += 1;
    float step = max_float(roundf(p.size * c->scale / 16), 1) / c->scale;
    for (int i = 0; p.colour.a && i < 4; i++)
        text_put(c, (box){b.x + (i % 2 ? step : -step), b.y + (i / 2 ? step : -step), b.w, b.h}, p,
                 said.text);
    text_put(c, b, pen_in(p, colour_multiplied(ink_colour(caption->fill, owner), pose->tint)),
             said.text);
}

void drawing_put(const scene *s, canvas *c, const drawing_pose *pose)
{
    const look_drawing *d = pose->values ? pose->values->drawing : drawing_of(s, pose->type);
    uint32_t conditions = conditions_of(s, pose);
    point heading = d->rotates ? pose->heading : (point){1, 0};
    for (const look_piece *piece = d->pieces; piece < d->pieces + d->piece_count; piece++) {
        if (piece->is_conditional && !(piece->conditions & conditions)) continue;
        if (piece->sprite) {
            put_sprite(s, c, pose, piece->sprite, heading);
            continue;
        }
        shape_group group = piece->shapes;
        group.owner = seat_colour(s, pose->owner);
        group.conditions = conditions & piece->conditions;
        group.flat = pose->flat || piece > d->pieces;
        shapes_put(c, &group, pose->middle, pose->half, heading, pose->tint);
    }
    for (int32_t i = 0; (pose->entity || pose->values) && i < d->caption_count; i++)
        put_caption(s, c, pose, &d->captions[i]);
}

static void put_in_box(const scene *s, canvas *c, box b, drawing_pose pose)
{
    const look_drawing *d = drawing_of(s, pose.type);
    float half = min_float(b.w, b.h) / 2 / (0.3F + 0.7F * d->reach);
    pose.middle = box_centre(b);
    if (d->sprite_count && !d->rotates) {
        box bounds =
            box_centred(d->sprites->middle, 2 * d->sprites->half.x, 2 * d->sprites->half.y);
        if (d->piece_count > 1 || !(bounds.w > 0 && bounds.h > 0)) bounds = d->bounds;
        half = min_float(b.w / bounds.w, b.h / bounds.h);
        pose.middle.y -= box_centre(bounds).y * half;
        pose.middle.x -=
            box_centre(bounds).x * (pose.actor && pose.actor->heads_left ? -half : half);
    }
    pose.half = (point){half, half};
    pose.heading = d->turns ? (point){0.7071F, -0.7071F} : (point){1, 0};
    pose.flat = true;
    /* A rotated quad is not clipped, so such a picture is drawn only if all of it is visible. */
    if (!d->turns || box_intersection(b, c->clip).h > b.h - 1) drawing_put(s, c, &pose);
}

void portrait_draw(const scene *s, canvas *c, box b, int32_t type, int32_t owner, float opacity)
{
    TAC_ASSERT(type >= 0 && type < s->type_count);
    put_in_box(s, c, b, (drawing_pose){type, owner, .tint = colour_faded(WHITE, opacity)});
}

void entity_portrait_draw(const scene *s, canvas *c, box b, tac_entity entity)
{
    const tac_world *world = scene_world(s);
    put_in_box(s, c, b,
               (drawing_pose){tac_world_type_of(world, entity), tac_world_owner(world, entity),
                              entity, scene_actor(s, entity), .tint = WHITE});
}
