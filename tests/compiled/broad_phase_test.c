/* The broad phase of searches: many seekers among few candidates find what the tree walker finds,
 * even at the edge of their range. */
#include <criterion/criterion.h>

#include "compare.h"
#include "support/game.h"

Test(broad_phase, turns_away_only_those_with_nothing_in_range)
{
    static const int radii[] = {1, 4, 5, 16, 60};
    for (int32_t i = 0; i < TAC_COUNT(radii); i++) {
        tac_buffer xml = {0};
        tac_buffer report = {0};
        const char *place = "<component class='Position'><x value='random(-160, 160)'/>"
                            "<y value='random(-160, 160)'/></component>";
        tac_buffer_print(
            &xml,
            "<game><components><component name='Log' requires='Position'>"
            "<field name='sum' type='int'/><field name='found' type='int'/>"
            "<add field='found' value='count(t in target within %d)'/>"
            "<add field='sum' value='id(nearest(t in target within %d))'/>"
            "<add field='Position.x' value='random(-3, 4)'/></component></components>"
            "<types><type name='shell'><component class='Log'/></type>"
            "<type name='target'><component class='Position'/></type></types>"
            "<scenario name='s' min-seats='1'><spawn type='shell' count='1500'>%s</spawn>"
            "<spawn type='target' count='40'>%s</spawn></scenario></game>",
            radii[i], radii[i], place, place);
        tac_content *content = load_xml(tac_buffer_text(&xml));
        comparison c = {content, (uint64_t)i, 10, .evidence = "Log.sum"};
        cr_expect(compare_ways(&c, &report), "radius %d: %s", radii[i], tac_buffer_text(&report));
        cr_expect(c.has_evidence && c.has_found);
        tac_content_destroy(content);
        tac_buffer_free(&xml);
        tac_buffer_free(&report);
    }
}
