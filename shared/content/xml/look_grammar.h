/* The elements of a look. These are rows of the table in grammar.h, which explains them. */
#ifndef TAC_CONTENT_XML_LOOK_GRAMMAR_H
#define TAC_CONTENT_XML_LOOK_GRAMMAR_H

#define TAC_PAINT "fill edge when"
#define TAC_WIDGET "when owner width height"
#define TAC_LAYOUT "direction align gap padding fill edge " TAC_WIDGET
#define TAC_PARTICLES                                                                              \
    "when x y radius life speed spread direction drag gravity size end-size fill end-fill sheet "  \
    "frames"

#define TAC_LOOK_ELEMENTS(ELEMENT)                                                                 \
    ELEMENT(LOOK, "look", ROOT | SECTIONS, LOOK, "title about span defeated panels")               \
    ELEMENT(GROUND, "ground", LOOK, 0, "fill patches blocked style tiles")                         \
    ELEMENT(SHEET, "sheet", LOOK, 0, "name! file! width height mask smooth")                       \
    ELEMENT(DRAW, "draw", LOOK, DRAWING | SHAPES,                                                  \
            "type! label about size layer turns faces faint range selectable y-sort")              \
    ELEMENT(CIRCLE, "circle", SHAPES, 0, "x y r! " TAC_PAINT)                                      \
    ELEMENT(BOX, "box", SHAPES, 0, "x y width! height! round " TAC_PAINT)                          \
    ELEMENT(POLYGON, "polygon", SHAPES, 0, "points! " TAC_PAINT)                                   \
    ELEMENT(LINE, "line", SHAPES, 0, "points! width " TAC_PAINT)                                   \
    ELEMENT(SPRITE, "sprite", SHAPES, ANIMATIONS,                                                  \
            "file sheet smooth frame x y width height fill flips when")                            \
    ELEMENT(ANIMATION, "animation", ANIMATIONS, 0, "frames! rate loop stagger when state")         \
    ELEMENT(CAPTION, "text", SHAPES, 0, "text! x y size " TAC_PAINT)                               \
    ELEMENT(STREAM, "particles", DRAWING, 0, "rate " TAC_PARTICLES)                                \
    ELEMENT(BAR, "bar", DRAWING, 0, "value! max! label fill when")                                 \
    ELEMENT(LINK, "link", DRAWING, 0, "to x y fill when always")                                   \
    ELEMENT(DETAIL, "detail", DRAWING, 0, "text! when")                                            \
    ELEMENT(QUEUE, "queue", DRAWING, 0, "list! progress command position")                         \
    ELEMENT(FIGURE, "figure", LOOK, 0, "label! value count where of fill show allies")             \
    ELEMENT(BUTTON, "button", LOOK, VALUES,                                                        \
            "command! label about key icon for when enabled menu resigns ground drag")             \
    ELEMENT(CLICK, "click", LOOK, VALUES, "command! on for when")                                  \
    ELEMENT(GIFT, "gift", LOOK, VALUES, "command! label about when enabled")                       \
    ELEMENT(MARKER, "marker", LOOK, 0, "sound! volume")                                            \
    ELEMENT(SHORTCUT, "shortcut", LOOK, 0, "label! for! where key all")                            \
    ELEMENT(BIND, "bind", LOOK, 0, "input! to negative positive reach")                            \
    ELEMENT(CAMERA, "camera", LOOK, 0, "follows! span smoothing")                                  \
    ELEMENT(NOTICE, "notice", LOOK, 0, "event rises text! kind seat when every sound")             \
    ELEMENT(FLASH, "flash", LOOK, 0, "event! size fill when")                                      \
    ELEMENT(BURST, "particles", LOOK, 0, "event rises for count " TAC_PARTICLES)                   \
    ELEMENT(SOUND, "sound", LOOK, 0,                                                               \
            "file! event command rises for when volume limit vary placed")                         \
    ELEMENT(MUSIC, "music", LOOK, 0, "file! when volume")                                          \
    ELEMENT(PANEL, "panel", LOOK | WIDGETS, WIDGETS, "anchor " TAC_LAYOUT)                         \
    ELEMENT(LIST, "list", WIDGETS, WIDGETS, "name! in! index where by " TAC_LAYOUT)                \
    ELEMENT(LABEL, "label", WIDGETS, 0, "text! size bold fill align " TAC_WIDGET)                  \
    ELEMENT(PICTURE, "picture", WIDGETS, SHAPES, "type size " TAC_WIDGET)                          \
    ELEMENT(PANEL_BAR, "bar", WIDGETS, 0, "value! max! label fill " TAC_WIDGET)                    \
    ELEMENT(PANEL_BUTTON, "button", WIDGETS | REPLIES, WIDGETS | VALUES,                           \
            "command! label about key enabled unit ground size " TAC_LAYOUT)                       \
    ELEMENT(OBJECTIVE, "objective", LOOK, 0, "text! when done failed")                             \
    ELEMENT(DIALOGUE, "dialogue", LOOK, REPLIES,                                                   \
            "text! event speaker portrait seat when seconds sound")                                \
    ELEMENT(SHOT, "shot", LOOK, 0, "event! x y follows span seconds seat when")

#endif
