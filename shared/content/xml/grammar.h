/* The elements of a game file: where each may stand, and what it may hold. */
#ifndef TAC_CONTENT_XML_GRAMMAR_H
#define TAC_CONTENT_XML_GRAMMAR_H

#include "content/xml/environment_grammar.h"
#include "content/xml/look_grammar.h"
#include "content/xml/xml.h"

#define TAC_PHASE_NAMES "sensing deciders behaviours movement events"
#define TAC_PREDICTS_NAMES "none marked all"
#define TAC_FILTERS "when within from owner overhears"
#define TAC_TASK "runs until fails for"

/* Each row is ELEMENT(name, tag, where it may stand, what it holds, attributes). grammar.c defines
 * the places. An attribute that ends in '!' is required. A tag of NULL matches any tag. The loader
 * relies on the order of the rows: for one, the effects are those from SET to END. */
#define TAC_ELEMENTS(ELEMENT)                                                                      \
    ELEMENT(GAME, "game", ROOT, SECTIONS,                                                          \
            "name tick-rate seat-type min-teams defeated secrets predicts predict-ticks "          \
            "snap-distance waits")                                                                 \
    ELEMENT(INCLUDE, "include", SECTIONS | COMPONENTS | TYPES | COMMANDS | EVENTS, 0, "file!")     \
    ELEMENT(PARAM, "param", ROOT | SECTIONS | SCENARIO, 0,                                         \
            "name! default! type min max extend about label unit common seat-field")               \
    ELEMENT(ENUM, "enum", ROOT | SECTIONS | COMPONENTS, 0, "name! values!")                        \
    ELEMENT(FUNCTION, "function", ROOT | SECTIONS | COMPONENTS, TEXT, "name! of")                  \
    ELEMENT(PROCEDURE, "procedure", ROOT | SECTIONS | COMPONENTS, EFFECTS, "name! of")             \
    ELEMENT(COMPUTER, "computer", ROOT | SECTIONS, LEVELS, "default imagines")                     \
    ELEMENT(LEVEL, "level", LEVELS, 0, "name! type! every")                                        \
    ELEMENT(COMPONENTS, "components", ROOT | SECTIONS, COMPONENTS, "")                             \
    ELEMENT(COMPONENT, "component", COMPONENTS, MEMBERS | EFFECTS | WAKES,                         \
            "name! requires phase timed predict")                                                  \
    ELEMENT(FIELD, "field", MEMBERS, 0,                                                            \
            "name! type! values default shared max send advances predict")                         \
    ELEMENT(TYPES, "types", ROOT | SECTIONS, TYPES, "")                                            \
    ELEMENT(TYPE, "type", TYPES, PARTS, "name! extends extend")                                    \
    ELEMENT(WORLD, "world", ROOT | SECTIONS, PARTS, "")                                            \
    ELEMENT(PART, "component", PARTS, RULE | VALUES, "class! as remove layered predict")           \
    ELEMENT(SPAWN_PART, "component", SPAWN_PARTS, VALUES, "class!")                                \
    ELEMENT(ACTIVATION, "activation", RULE, TEXT, "")                                              \
    ELEMENT(COMMANDS, "commands", ROOT | SECTIONS, COMMANDS, "")                                   \
    ELEMENT(COMMAND, "command", COMMANDS, SIGNATURE | EFFECTS, "name! bot-weight predict")         \
    ELEMENT(UNITS, "units", SIGNATURE, 0, "has max")                                               \
    ELEMENT(ARG, "arg", SIGNATURE, 0, "name! type! values min max has own optional default")       \
    ELEMENT(REQUIRE, "require", SIGNATURE, 0, "test! reason")                                      \
    ELEMENT(DO, "do", SIGNATURE, VALUES, "command!")                                               \
    ELEMENT(INPUTS, "inputs", ROOT | SECTIONS, INPUTS, "")                                         \
    ELEMENT(INPUT_BUTTON, "button", INPUTS, 0, "name! bot-weight")                                 \
    ELEMENT(INPUT_AXIS, "axis", INPUTS, 0, "name! bot-weight")                                     \
    ELEMENT(INPUT_POINTER, "pointer", INPUTS, 0, "name! bot-weight")                               \
    ELEMENT(EVENTS, "events", ROOT | SECTIONS, EVENTS, "")                                         \
    ELEMENT(EVENT, "event", EVENTS, ARGUMENTS, "name! phase presentation waits max predict")       \
    ELEMENT(PLAIN_ARG, "arg", ARGUMENTS, 0, "name! type! values default")                          \
    ELEMENT(ON, "on", MEMBERS, EFFECTS, "event! priority " TAC_FILTERS)                            \
    ELEMENT(WAKE, "wake", WAKES, 0, "event! for! after " TAC_FILTERS)                              \
    ELEMENT(ORDERS, "orders", ROOT | SECTIONS, ORDERS, "name! requires max predict")               \
    ELEMENT(ORDER, "order", ORDERS, ARGUMENTS | TASK | ENDING,                                     \
            "name! priority ready otherwise predict " TAC_TASK)                                    \
    ELEMENT(MACHINE, "machine", ROOT | SECTIONS, STATES,                                           \
            "name! requires initial parallel stack extend transitions")                            \
    ELEMENT(STATE, "state", STATES, STATES | TASK | ANSWERS,                                       \
            "name! runs initial parallel accepts transitions")                                     \
    ELEMENT(GO, "go", STATES, EFFECTS, "to push pop on after " TAC_FILTERS)                        \
    ELEMENT(INSTEAD, "instead", ANSWERS, EFFECTS, "command!")                                      \
    ELEMENT(TREE, "tree", ROOT | SECTIONS, BRANCHES, "name! requires")                             \
    ELEMENT(SEQUENCE, "sequence", BRANCHES, BRANCHES, "name")                                      \
    ELEMENT(SELECTOR, "selector", BRANCHES, BRANCHES, "name resume")                               \
    ELEMENT(PARALLEL, "parallel", BRANCHES, BRANCHES, "name needs")                                \
    ELEMENT(INVERT, "invert", BRANCHES, BRANCHES, "name")                                          \
    ELEMENT(SUCCEED, "succeed", BRANCHES, BRANCHES, "name")                                        \
    ELEMENT(FAIL, "fail", BRANCHES, BRANCHES, "name")                                              \
    ELEMENT(REPEAT, "repeat", BRANCHES, BRANCHES, "name times")                                    \
    ELEMENT(RETRY, "retry", BRANCHES, BRANCHES, "name times")                                      \
    ELEMENT(TIMEOUT, "timeout", BRANCHES, BRANCHES, "name ticks!")                                 \
    ELEMENT(COOLDOWN, "cooldown", BRANCHES, BRANCHES, "name ticks!")                               \
    ELEMENT(WHILE, "while", BRANCHES, BRANCHES, "name test!")                                      \
    ELEMENT(CONDITION, "condition", BRANCHES, 0, "name test!")                                     \
    ELEMENT(TASK, "task", BRANCHES, TASK | ENDING, "name " TAC_TASK)                               \
    ELEMENT(GOAP, "goap", ROOT | SECTIONS, DOMAIN, "name! requires budget max-nodes steps retry")  \
    ELEMENT(FACT, "fact", DOMAIN, 0, "name! initial sense remember share")                         \
    ELEMENT(ACTION, "action", DOMAIN, TASK | ENDING,                                               \
            "name! cost pre effect offered-by within where reserve " TAC_TASK)                     \
    ELEMENT(GOAL, "goal", DOMAIN, 0, "name! want! priority")                                       \
    ELEMENT(ENTER, "enter", TASK, EFFECTS, "")                                                     \
    ELEMENT(DURING, "during", TASK, EFFECTS, "")                                                   \
    ELEMENT(EXIT, "exit", TASK, EFFECTS, "")                                                       \
    ELEMENT(DONE, "done", ENDING, EFFECTS, "")                                                     \
    ELEMENT(LAYERS, "layers", ROOT | SECTIONS, LAYERS | WAKES, "name! near! hysteresis check")     \
    ELEMENT(LAYER, "layer", LAYERS, 0, "name! within every frozen")                                \
    ELEMENT(TRIGGER, "trigger", SCENARIO, EFFECTS | STEPS,                                         \
            "at event enters who once max " TAC_FILTERS)                                           \
    ELEMENT(STEP, "step", STEPS, EFFECTS, "after until")                                           \
    ELEMENT(SCENARIO, "scenario", ROOT | SECTIONS, SCENARIO | EFFECTS,                             \
            "name! min-seats max-seats min-teams about extend triggers")                           \
    ELEMENT(PLACEMENT, "spawn", SCENARIO, SPAWN_PARTS | EFFECTS,                                   \
            "type! count owner name per-seat")                                                     \
    ELEMENT(MAP, "map", SCENARIO, SCATTERS,                                                        \
            "file generate tiles cell-size size grows cover clearing bare public-starts")          \
    ELEMENT(SCATTER, "scatter", SCATTERS, SPAWN_PARTS, "type! count near far room owned")          \
    ELEMENT(WITHHELD, "withheld", SCENARIO, 0, "name type starts area becomes")                    \
    ELEMENT(SET, "set", EFFECTS, 0, "field! to! when")                                             \
    ELEMENT(ADD, "add", EFFECTS, 0, "field! value! when")                                          \
    ELEMENT(LOWER, "lower", EFFECTS, 0, "field! to! when")                                         \
    ELEMENT(RAISE, "raise", EFFECTS, 0, "field! to! when")                                         \
    ELEMENT(ERASE, "erase", EFFECTS, 0, "field! index! when")                                      \
    ELEMENT(CLEAR, "clear", EFFECTS, 0, "field! when")                                             \
    ELEMENT(PUSH, "push", EFFECTS, 0, "field! value! when")                                        \
    ELEMENT(TAKE, "take", EFFECTS, 0, "name! field! index")                                        \
    ELEMENT(SHUFFLE, "shuffle", EFFECTS, 0, "field! when")                                         \
    ELEMENT(SORT, "sort", EFFECTS, 0, "field! name by when")                                       \
    ELEMENT(CALL, "call", EFFECTS, VALUES, "procedure! when")                                      \
    ELEMENT(LET, "let", EFFECTS, 0, "name! value!")                                                \
    ELEMENT(IF, "if", EFFECTS, EFFECTS, "test!")                                                   \
    ELEMENT(ELSE, "else", EFFECTS, EFFECTS, "")                                                    \
    ELEMENT(SPAWN, "spawn", EFFECTS, SPAWN_PARTS | EFFECTS, "type! count owner name when")         \
    ELEMENT(REMOVE, "remove", EFFECTS, 0, "entity when")                                           \
    ELEMENT(EACH, "each", EFFECTS, EFFECTS, "name! in! index within of at where when")             \
    ELEMENT(BECOME, "become", EFFECTS, SPAWN_PARTS, "type owner entity when")                      \
    ELEMENT(EMIT, "emit", EFFECTS, VALUES, "event! to delay when")                                 \
    ELEMENT(CHANGE, "change", EFFECTS, 0, "arg! to! when")                                         \
    ELEMENT(DROP, "drop", EFFECTS, 0, "when")                                                      \
    ELEMENT(ISSUE, "issue", EFFECTS, VALUES, "order! to mode priority at when")                    \
    ELEMENT(CANCEL, "cancel", EFFECTS, 0, "order orders entity when")                              \
    ELEMENT(ACTIVATE, "activate", EFFECTS, 0, "component! entity for after when")                  \
    ELEMENT(SEND, "send", EFFECTS, VALUES, "command! unit when")                                   \
    ELEMENT(LOG, "log", EFFECTS, 0, "text! when")                                                  \
    ELEMENT(ASSERT, "assert", EFFECTS, 0, "test! text when")                                       \
    ELEMENT(END, "end", EFFECTS, 0, "winner when")                                                 \
    TAC_ENVIRONMENT_ELEMENTS(ELEMENT)                                                              \
    TAC_LOOK_ELEMENTS(ELEMENT)                                                                     \
    ELEMENT(VALUE, NULL, VALUES, TEXT, "value")

#define TAC_ELEMENT_NAME(name, tag, stands, holds, attributes) TAC_XML_##name,
typedef enum tac_element { TAC_ELEMENTS(TAC_ELEMENT_NAME) TAC_XML_COUNT } tac_element;

/* These describe the grammar, for the XSD. A `parent` of TAC_XML_COUNT is the top of a file. */
const char *tac_grammar_tag(tac_element kind);
const char *tac_grammar_attributes(tac_element kind);
bool tac_grammar_holds(tac_element parent, tac_element child);
bool tac_grammar_holds_text(tac_element kind);

/* Whether the element is a <log> or an <assert>, or an <if>, <else> or <each> that holds those and
 * nothing else. Whatever decides a game's results must not count such an element. */
bool tac_only_logs(const tac_xml *node);

/* Sets every node's `element`, and reports what does not belong. A misspelt attribute is then
 * treated as the one that was meant, so that one slip makes one message. So is a misspelt tag, if
 * its attributes fit. Any other bad element is cut out of the tree, so later code can rely on
 * required attributes. Returns false if the root itself is bad. */
bool tac_grammar_check(tac_xml *root, tac_arena *arena, tac_mistakes *report);

#endif
