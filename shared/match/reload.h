/* Reloading: carrying a match over to another version of its game, with the world that it has. The
 * sandbox and a resumed match both do it. */
#ifndef TAC_MATCH_RELOAD_H
#define TAC_MATCH_RELOAD_H

#include "base/string_list.h"
#include "logic/rules.h"
#include "match/match.h"

/* What the user should be told of a reload. Zero is empty. */
typedef struct tac_reload_news {
    tac_string_list files;     /* those that have changed */
    tac_string_list lost;      /* phrases, such as "3 entities of type frog" */
    tac_string_list restarted; /* deciders */
    bool starts_differently;   /* the scenario now places other entities, which the world lacks */
} tac_reload_news;

/* Makes a match of `desc`'s content that goes on from `from`, which is left as it is. It reads only
 * the content, `portable` and `host` from `desc`. It fills in all of the news but `files`. */
tac_match *tac_match_reload(tac_match *from, const tac_sim_desc *desc, tac_reload_news *news,
                            tac_error *error);

/* Appends the news as sentences on one line, with no newline. If it is empty, so are they. */
void tac_reload_news_print(const tac_reload_news *news, tac_buffer *out);
/* Gives the news to a match, as its notice "reloaded". */
void tac_reload_news_post(const tac_reload_news *news, tac_match *match);
void tac_reload_news_free(tac_reload_news *news);

/* --- The parts of a reload. */

/* Returns whether the state of one version of a decider means the same in the other
 * (decider_shapes.c). Conditions, effects and transitions make no difference. */
bool tac_deciders_alike(const tac_rules *a_rules, const tac_decider *a, const tac_rules *b_rules,
                        const tac_decider *b);
/* Gives a reloaded simulation what has changed in the map, the seats and the types' starting values
 * since `old_content` (reload_scenario.c). It fails if the new scenario cannot start. */
bool tac_reload_scenario(tac_sim *sim, const tac_content *old_content, tac_reload_news *news,
                         tac_error *error);

#endif
