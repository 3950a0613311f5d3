/* Drawing what a game's look puts on the screen: its own panels, its objectives and its dialogue.
 */
#ifndef TACTUS_WINDOW_SCREENS_GAME_PANELS_H
#define TACTUS_WINDOW_SCREENS_GAME_PANELS_H

#include "draw/ui.h"
#include "scene/scene.h"

/* One pass over a scene's widgets. The caller sets the first four members. */
typedef struct widget_pass {
    scene *scene;
    ui *ui;
    int32_t player;   /* the seat that gives orders, or 0 */
    bool takes_space; /* the space bar dismisses a line of dialogue */
    /* The button that was pressed, or NULL. It is lent until the scene is next shown a tick. */
    const shown_widget *pressed;
    /* The line of dialogue that was drawn, or NULL; and its place in the queue, if it has one. */
    const shown_widget *line;
    story_line *queued;
    bool closes_line; /* the player has answered that line, or dismissed it */
    float bottom_top; /* where the panels and the dialogue at the bottom begin, if there are any */
    float top_left_height; /* that is taken in that corner, where notices also go */
    float top_left_width;  /* that is free there, or 0 if the game has no widgets */
} widget_pass;

/* Draws all of them within an area (game_panels.c). */
void game_panels_draw(widget_pass *pass, box room);

/* --- Layout (widget_layout.c). */

/* Sets the sizes of all the set's rows, unless they are known for this canvas. */
void widgets_measure(widget_set *set, canvas *c);
/* Draws a measured widget, and all that it holds, in a box. */
void widget_draw(widget_pass *pass, widget_set *set, shown_widget *w, box b);
/* Draws the type or the entity that a widget names. */
void widget_draw_subject(const scene *s, canvas *c, const shown_widget *w, box b, float opacity);

#endif
