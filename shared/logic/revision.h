/* The revisions of the rules, which say how a game's files are read and what its logic does.
 *
 * A replay that holds only commands can be opened only by simulating it as it was played. So each
 * replay names its revision, and an old revision's results are kept for that purpose alone. Every
 * branch that keeps an old result tests a name from this list, so grep finds them all. */
#ifndef TAC_LOGIC_REVISION_H
#define TAC_LOGIC_REVISION_H

enum {
    TAC_RULES_1_0 = 1, /* release 1.0, whose replays name no revision */
    TAC_RULES_NEWEST,
};

#endif
