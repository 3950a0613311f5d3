#!/usr/bin/env python3
"""Copy a source file of the library with bugs planted in it, to show that the simulator finds them.

Each bug lies dormant unless TACTUS_BUG holds its name. One whose place has gone from the source is
left out, and its test then fails.

usage: plant.py SOURCE COPY
"""
import sys
from pathlib import Path

# Each bug has a name, and then: its file within shared/, a piece of that file, the same piece
# with the bug in it, and a pattern that the simulator's complaint must match. A bug whose
# pattern starts with "bulk match" or "waiting match" is looked for in those matches alone.
BUGS = {
    "resends-what-ran": (
        "server/room.c", "    tac_reports_send(room, connection, &allowed);",
        "    if (BUG && !connection->stream.sent_match)\n"
        "        room->commands.seats[tac_user_seat(user)].sequence = 0;\n"
        "    tac_reports_send(room, connection, &allowed);", "ran twice"),
    "never-resends": (
        "client/match.c", ".sequence > match->room_sequence",
        ".sequence > match->room_sequence && !BUG", "nobody was told"),
    "forgets-refusals": (
        "server/commands.c", "kept->sequence > sequence",
        "kept->sequence > sequence && !BUG", "nobody was told"),
    "resumes-without-sequences": (
        "server/setup.c", "if (seat >= 1 && seat <= room->lobby.seat_count)",
        "if (seat >= 1 && seat <= room->lobby.seat_count && !BUG)", "ran twice"),
    "resumes-without-tokens": (
        "server/lobby_game.c", "lobby->seats[seat].reservation = *reservation;",
        "if (!BUG) lobby->seats[seat].reservation = *reservation;", "kept its seat"),
    "never-repairs": (
        "server/stream.c", "needs_repair = true;\n    tac_stream_interrupt(",
        "needs_repair = true;\n    if (!BUG) tac_stream_interrupt(", "converged|its end"),
    "keeps-a-stale-keyframe": (
        "server/stream.c",
        "tac_shared_buffer_release(feed->keyframe);\n        feed->keyframe = NULL;",
        "if (!BUG) tac_shared_buffer_release(feed->keyframe), feed->keyframe = NULL;",
        "out of place"),
    "waits-for-the-slow": (
        "server/scheduler.c", "bool patient = strict ||", "bool patient = BUG || strict ||",
        "is late"),
    "keeps-any-backlog": (
        "server/stream.c", "return period_ns &&", "return !BUG && period_ns &&", "are queued"),
    "leaks-frames": (
        "server/stream.c", "tac_shared_buffer_release(frame);",
        "if (!BUG) tac_shared_buffer_release(frame);", "have not been freed"),
    "records-a-wrong-hash": (
        "server/room.c", ".hash = room->match.live.hash",
        ".hash = room->match.live.hash + (BUG && room->match.world->tick == 99)", "replay"),
    "sends-past-a-hole": (
        "platform/udp_window.c", "> TAC_SEND_WINDOW_BYTES) return;",
        "> TAC_SEND_WINDOW_BYTES && !BUG) return;",
        "bulk match .*(has had to reconnect|were lost)"),
    "starts-during-a-download": (
        "server/scheduler.c", "link.download_moved_ns < timeout_ns",
        "link.download_moved_ns < timeout_ns * !BUG", "bulk match .*was loading"),
    "fetches-only-once": (
        "client/connection.c", "tac_replay_fetch_interrupt(&seat->fetch);",
        "if (!BUG) tac_replay_fetch_interrupt(&seat->fetch);", "its end|the match is over"),
    "exits-during-a-fetch": (
        "server/lifecycle.c", "if (user->lacks_replay &&", "if (!BUG && user->lacks_replay &&",
        "bulk match .*(its end|stalled|silent)"),
    "never-restores-inputs": (
        "client/inputs.c", "    tac_inputs_resync(", "    if (!BUG) tac_inputs_resync(",
        "lacks an input"),
    "leaves-events-open": (
        "client/match.c", "    tac_seat_finish_prediction(",
        "    if (!BUG) tac_seat_finish_prediction(",
        "never settled|ended with a prediction that is not"),
    "lets-a-batch-overtake": (
        "protocol/batches.c", "next->after > packets", "(next->after > packets && !BUG)",
        "out of place|nobody was told"),
    "catches-up-after-a-wait": (
        "server/waiting.c", "if (match->live.is_waiting) tac_scheduler_end_wait",
        "if (match->live.is_waiting && !BUG) tac_scheduler_end_wait",
        "waiting match .*(early after a wait|is late)"),
    "records-idle-ticks": (
        "server/waiting.c", "    tac_command_queue_bring_forward(",
        "    if (!BUG) tac_command_queue_bring_forward(", "waiting match .*is idle"),
    "shortens-the-delay": (
        "server/spectator_stream.c", "idle_ns += elapsed_ns", "idle_ns += elapsed_ns * (1 + BUG)",
        "waiting match .*after only"),
    "crashes": (
        "server/lifecycle.c", "    if (!apply_teams(room)) return;",
        "    if (BUG) abort();\n    if (!apply_teams(room)) return;", "with a crash"),
    "finishes-twice": (
        "client/match.c", "!(is_repeat && same_world)", "!(is_repeat && same_world && !BUG)",
        "bulk match .*a second time"),
    "never-syncs": (
        "platform/async_writer.c", "    tac_draft_sync(w->file, &failure);",
        "    if (!BUG) tac_draft_sync(w->file, &failure);", "power cut has lost tick"),
    "renames-before-syncing": (
        "platform/draft.c", "(!syncs || ", "(BUG || !syncs || ", "power cut has lost"),
    "never-syncs-the-folder": (
        "platform/draft.c", "(!draft->desc.is_durable || ", "(BUG || !draft->desc.is_durable || ",
        "power cut has lost"),
    "ignores-its-successor": (
        "server/fencing.c", "if (f->is_superseded || !tac_certificate_is_later",
        "if (BUG || f->is_superseded || !tac_certificate_is_later", "two servers|old server"),
    "never-doubts": (
        "server/fencing.c", "    f->contact = TAC_STANDBY_DOUBT;\n    f->is_steady",
        "    if (BUG) return;\n    f->contact = TAC_STANDBY_DOUBT;\n    f->is_steady",
        "old server"),
}

PREAMBLE = """#include <stdlib.h>
#include <string.h>
static int is_planted(const char *name)
{
    const char *chosen = getenv("TACTUS_BUG");
    return chosen && !strcmp(chosen, name);
}
"""


def main() -> None:
    source, copy = map(Path, sys.argv[1:])
    text = source.read_text(encoding="utf-8")
    for name, (file, sound, buggy, _) in BUGS.items():
        if source.match(file):
            text = text.replace(sound, buggy.replace("BUG", f'is_planted("{name}")'), 1)
    copy.write_text(PREAMBLE + text if "is_planted" in text else text, encoding="utf-8")


if __name__ == "__main__":
    main()
