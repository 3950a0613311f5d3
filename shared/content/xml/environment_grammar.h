/* The elements of an environment. These are rows of the table in grammar.h, which explains them. */
#ifndef TAC_CONTENT_XML_ENVIRONMENT_GRAMMAR_H
#define TAC_CONTENT_XML_ENVIRONMENT_GRAMMAR_H

#define TAC_ENVIRONMENT_ELEMENTS(ELEMENT)                                                          \
    ELEMENT(ENVIRONMENT, "environment", ROOT | SECTIONS, ENVIRONMENT,                              \
            "frame-skip max-ticks win loss ends")                                                  \
    ELEMENT(GLOBALS, "globals", ENVIRONMENT, FEATURES, "name!")                                    \
    ELEMENT(PLANES, "planes", ENVIRONMENT, FEATURES,                                               \
            "name! width! height! in where x y cell blocked")                                      \
    ELEMENT(ENTITIES, "entities", ENVIRONMENT, FEATURES, "name! max! in where by")                 \
    ELEMENT(FEATURE, "feature", FEATURES, 0, "name! value! min max of")                            \
    ELEMENT(ACTIONS, "actions", ENVIRONMENT, CHOICES, "name! per where")                           \
    ELEMENT(CHOOSE, "choose", CHOICES, CHOICES, "name! count from among")                          \
    ELEMENT(CHOICE, "action", CHOICES, VALUES, "command! when")                                    \
    ELEMENT(REWARD, "reward", ENVIRONMENT, 0, "value change weight")

#endif
