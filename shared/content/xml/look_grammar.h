/* The elements of a look. These are rows of the table in grammar.h, which explains them. */
#ifndef TAC_CONTENT_XML_LOOK_GRAMMAR_H
#define TAC_CONTENT_XML_LOOK_GRAMMAR_H

#define TAC_PAINT "fill edge when"

#define TAC_LOOK_ELEMENTS(ELEMENT)                                                                 \
    ELEMENT(LOOK, "look", ROOT | SECTIONS, LOOK, "title about span defeated panels")               \
    ELEMENT(GROUND, "ground", LOOK, 0, "fill patches blocked style")                               \
    ELEMENT(DRAW, "draw", LOOK, DRAWING,                                                           \
            "type! label about size layer turns faces faint range selectable")                     \
    ELEMENT(CIRCLE, "circle", DRAWING, 0, "x y r! " TAC_PAINT)                                     \
    ELEMENT(BOX, "box", DRAWING, 0, "x y width! height! round " TAC_PAINT)                         \
    ELEMENT(POLYGON, "polygon", DRAWING, 0, "points! " TAC_PAINT)                                  \
    ELEMENT(LINE, "line", DRAWING, 0, "points! width " TAC_PAINT)                                  \
    ELEMENT(BAR, "bar", DRAWING, 0, "value! max! label fill when")                                 \
    ELEMENT(LINK, "link", DRAWING, 0, "to x y fill when always")                                   \
    ELEMENT(DETAIL, "detail", DRAWING, 0, "text! when")                                            \
    ELEMENT(QUEUE, "queue", DRAWING, 0, "list! progress command")                                  \
    ELEMENT(FIGURE, "figure", LOOK, 0, "label! value count where of fill show")                    \
    ELEMENT(BUTTON, "button", LOOK, VALUES,                                                        \
            "command! label about key icon for when enabled menu ground")                          \
    ELEMENT(CLICK, "click", LOOK, VALUES, "command! on for when")                                  \
    ELEMENT(SHORTCUT, "shortcut", LOOK, 0, "label! for! where key all")                            \
    ELEMENT(BIND, "bind", LOOK, 0, "input! to negative positive reach")                            \
    ELEMENT(CAMERA, "camera", LOOK, 0, "follows! span smoothing")                                  \
    ELEMENT(NOTICE, "notice", LOOK, 0, "event rises text! kind seat when every")                   \
    ELEMENT(FLASH, "flash", LOOK, 0, "event! size fill when")

#endif
