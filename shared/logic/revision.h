/* Revisions of the rules: of how a game's files are read, and of what its logic does.
 *
 * A replay with commands only can be opened only by simulating it as it was played, so each replay
 * names its revision, and an old revision's results are kept for that alone. Every branch that
 * keeps one tests its name from this list, so grep finds them all. */
#ifndef TAC_LOGIC_REVISION_H
#define TAC_LOGIC_REVISION_H

enum {
    TAC_RULES_1_0 = 1, /* release 1.0, whose replays name no revision */
    TAC_RULES_NEWEST,
};

#endif
