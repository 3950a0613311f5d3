/* Chains of attachments. */
#include <criterion/criterion.h>
#include <stdio.h>

#include "support/game.h"

/* Entity 1 moves right, and each of 2 to 301 is one below its parent. */
static tac_sim *start_rope(const char *parent)
{
    char xml[1024];
    snprintf(xml, sizeof xml,
             "<game><types><type name='head'><component class='Motion'><vx "
             "value='1'/></component></type>"
             "<type name='link'><component class='Attachment'/></type></types>"
             "<scenario name='s'><spawn type='head'/><spawn type='link' count='300'>"
             "<component class='Attachment'><parent value='entity(%s)'/><y value='1'/></component>"
             "</spawn></scenario></game>",
             parent);
    return start_sim(load_xml(xml), 1, 0);
}

Test(attachment, a_long_chain_settles_in_one_tick_whichever_end_comes_first)
{
    const char *parents[] = {"id(self) - 1", "if(id(self) = 301, 1, id(self) + 1)"};
    for (int i = 0; i < 2; i++) {
        tac_sim *sim = start_rope(parents[i]);
        run_ticks(sim, 3);
        EXPECT(sim, "count(l in link where l.Position.x = 3 and l.Position.y = "
                    "l.Attachment.parent.Position.y + 1) = 300");
        end_sim(sim);
    }
}

Test(attachment, a_loop_and_what_hangs_from_it_are_left_alone)
{
    tac_sim *sim = start_rope(
        "if(id(self) = 101, 77, if(id(self) = 102, 1, id(self) + if(id(self) &lt; 101, 1, -1)))");
    run_ticks(sim, 3);
    EXPECT(sim,
           "count(l in link where id(l) <= 101 and l.Position.x = 0 and l.Position.y = 0) = 100");
    EXPECT(sim, "entity(301).Position.x = 3 and entity(301).Position.y = 200");
    end_sim(sim);
}
