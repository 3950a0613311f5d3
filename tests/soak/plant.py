#!/usr/bin/env python3
"""Copy a source file of the library with bugs planted in it, to show that the simulator finds them.

Each bug lies dormant unless TACTUS_BUG holds its name. One whose place has gone from the source is
left out, and its test then fails.

usage: plant.py SOURCE COPY
"""
import sys
from pathlib import Path

# By name: the file, a piece of it, that piece with the bug, and a pattern of the complaint.
BUGS = {
    "resends-what-ran": (
        "room_stream.c", ".sequence = (int32_t)room->bout.agenda.accounts[seat].sequence",
        ".sequence = (int32_t)(room->bout.agenda.accounts[seat].sequence *= !BUG)", "ran twice"),
    "never-resends": (
        "seat_match.c", ".sequence > showing->room_sequence",
        ".sequence > showing->room_sequence && !BUG", "nobody was told"),
    "forgets-refusals": (
        "room_hearing.c", "kept->sequence > (uint32_t)message->sequence",
        "kept->sequence > (uint32_t)message->sequence && !BUG", "nobody was told"),
    "resumes-without-accounts": (
        "room_setup.c", "if (seat >= 1 && seat <= room->lobby.seat_count)",
        "if (seat >= 1 && seat <= room->lobby.seat_count && !BUG)", "ran twice"),
    "resumes-without-tokens": (
        "room_setup.c", "room->chairs[seat].claim = *claim;",
        "if (!BUG) room->chairs[seat].claim = *claim;", "kept its seat"),
    "never-repairs": (
        "room_repair.c", "    tac_room_interrupt(member);",
        "    if (!BUG) tac_room_interrupt(member);", "converged|its end"),
    "keeps-a-stale-keyframe": (
        "room_stream.c", "tac_shared_buffer_release(feed->keyframe);\n        feed->keyframe = NULL;",
        "if (!BUG) tac_shared_buffer_release(feed->keyframe), feed->keyframe = NULL;", "out of place"),
    "waits-for-the-slow": (
        "room_match.c", "bool patient = strict ||", "bool patient = BUG || strict ||", "is late"),
    "keeps-any-backlog": (
        "room_stream.c", "return room->bout.period_ns &&", "return !BUG && room->bout.period_ns &&",
        "are queued"),
    "leaks-frames": (
        "room_stream.c", "tac_shared_buffer_release(frame);",
        "if (!BUG) tac_shared_buffer_release(frame);", "have not been freed"),
    "records-a-wrong-hash": (
        "room_match.c", "TAC_ROOM_STEPPED, .hash = room->live.hash",
        "TAC_ROOM_STEPPED, .hash = room->live.hash + (BUG && room->world->tick == 99)", "replay"),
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
        if file == source.name:
            text = text.replace(sound, buggy.replace("BUG", f'is_planted("{name}")'), 1)
    copy.write_text(PREAMBLE + text if "is_planted" in text else text, encoding="utf-8")


if __name__ == "__main__":
    main()
