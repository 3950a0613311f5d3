/* Views: copies of a world that hold only what one viewer may see. A seat's view is what a server
 * sends to that seat's mirror, together with what the seat remembers under fog. Under fog an
 * entity has another row in a view than in the world, and its row may change, so follow it by id.
 */
#ifndef TACTUS_VIEW_H
#define TACTUS_VIEW_H

#include <tactus/world.h>

/* A viewer is a seat's number, from 1 to 64, or one of these. */
enum {
    TAC_VIEWER_ALL = -1,     /* the whole state, which makes the view a plain copy */
    TAC_VIEWER_SPECTATOR = 0 /* what any seat's mirror could be sent, with no fog */
};

typedef struct tac_view tac_view;

/* Makes an empty view for the game that `world` belongs to. It copies the game's declarations, so
 * it may outlive that world. */
TAC_API tac_view *tac_view_create(const tac_world *world, int32_t viewer);
/* Frees the view and its world. */
TAC_API void tac_view_destroy(tac_view *view);
/* Empties the view, and changes its viewer. */
TAC_API void tac_view_set_viewer(tac_view *view, int32_t viewer);

/* Replaces the view's contents with what its viewer sees of `world`, which must be of the same
 * game. Returns tac_view_world. */
TAC_API const tac_world *tac_view_update(tac_view *view, const tac_world *world);
/* Works as tac_view_update for a spectator's world, which does not say what fog hides from a seat.
 * This computes that from the seat's vision. It hides only the events that are sent to other seats,
 * and may differ from the seat's real view on a very large map. */
TAC_API const tac_world *tac_view_estimate(tac_view *view, const tac_world *world);
/* Returns the view's own world, which is lent for the life of the view. */
TAC_API const tac_world *tac_view_world(const tac_view *view);
/* Returns the entities that are out of sight, and are shown as the seat last saw them, and sets
 * `*count`. The ids are lent until the next update. */
TAC_API const tac_entity *tac_view_remembered(const tac_view *view, int32_t *count);

/* Returns the hash that the viewer's mirror checks when the server holds `world`. */
TAC_API uint64_t tac_view_hash(const tac_world *world, int32_t viewer);

#endif
