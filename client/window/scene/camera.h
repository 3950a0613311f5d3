/* Which part of the world is on the screen. */
#ifndef TACTUS_WINDOW_SCENE_CAMERA_H
#define TACTUS_WINDOW_SCENE_CAMERA_H

#include "draw/geometry.h"

typedef struct camera {
    point centre; /* in the world */
    float zoom;   /* screen units in one world unit */
    box port;     /* the part of the screen that no panel hides; `centre` is shown at its middle */
} camera;

static inline point to_screen(const camera *c, point world)
{
    return point_add(box_centre(c->port), point_scale(point_subtract(world, c->centre), c->zoom));
}

static inline point to_world(const camera *c, point screen)
{
    return point_add(c->centre,
                     point_scale(point_subtract(screen, box_centre(c->port)), 1 / c->zoom));
}

static inline box box_to_screen(const camera *c, box world)
{
    point corner = to_screen(c, (point){world.x, world.y});
    return (box){corner.x, corner.y, world.w * c->zoom, world.h * c->zoom};
}

static inline box box_to_world(const camera *c, box screen)
{
    point corner = to_world(c, (point){screen.x, screen.y});
    return (box){corner.x, corner.y, screen.w / c->zoom, screen.h / c->zoom};
}

static inline float zoom_to_fit(const camera *c, box extent)
{
    return min_float(c->port.w / extent.w, c->port.h / extent.h);
}

/* Keeps the middle of the view on the map. */
static inline void camera_confine(camera *c, box extent)
{
    c->centre = (point){clamp(c->centre.x, extent.x, extent.x + extent.w),
                        clamp(c->centre.y, extent.y, extent.y + extent.h)};
}

/* Stops the view at the edges of an area. Along a side that is shorter than the view, it keeps the
 * whole area in sight instead. */
static inline void camera_stop_at_edges(camera *c, box area)
{
    const point half = {c->port.w / c->zoom / 2, c->port.h / c->zoom / 2};
    camera_confine(c, box_of_corners((point){area.x + half.x, area.y + half.y},
                                     (point){area.x + area.w - half.x, area.y + area.h - half.y}));
}

/* Zooms in and moves the camera as little as it takes for the map to fill the viewport. */
static inline void camera_fill(camera *c, box extent)
{
    c->zoom = max_float(c->zoom, max_float(c->port.w / extent.w, c->port.h / extent.h));
    camera_confine(c, box_inset(extent, c->port.w / c->zoom / 2, c->port.h / c->zoom / 2));
}

/* Zooms, keeping the point under `anchor` still. `finest` is the least width of the world to
 * show. */
static inline void camera_zoom(camera *c, point anchor, float factor, box extent, float finest)
{
    point held = to_world(c, anchor);
    float furthest = 0.8F * zoom_to_fit(c, extent);
    c->zoom = clamp(c->zoom * factor, furthest, max_float(c->port.w / finest, 2 * furthest));
    c->centre = point_add(c->centre, point_subtract(held, to_world(c, anchor)));
}

#endif
