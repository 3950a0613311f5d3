/* tactus-window: the commands of tactus that need SDL. They are a program of their own, which
 * tactus starts, so that the rest run where SDL is not installed. */
#include "cli/output.h"
#include "sdl/sdl.h"

int main(int argc, char **argv)
{
    static const tac_subcommand subcommands[] = {
        {"play", "Play in a window.", window_play},
        {"watch", "Watch a replay or a match in a window.", window_watch},
        {"render", "Draw a picture or a film of a replay.", window_render},
        {0},
    };
    tac_arguments arguments = {.words = argv + 1, .count = argc - 1};
    return tac_finish_output(tac_subcommand_run(
        "tactus-window", "What 'tactus play', 'tactus watch' and 'tactus replay render' run.",
        subcommands, &arguments));
}
