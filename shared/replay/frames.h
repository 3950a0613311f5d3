/* The command track of one span. Values of the same sort are kept together in columns, where they
 * compress well. */
#ifndef TAC_REPLAY_FRAMES_H
#define TAC_REPLAY_FRAMES_H

#include "logic/command.h"
#include <tactus/replay.h>

enum {
    TAC_MAX_TICK_COMMANDS = 1 << 20,
    TAC_FULL_SPAN_COMMANDS = 1 << 16, /* a span ends with the tick that reaches this many */
};

typedef enum tac_frame_column {
    TAC_FRAMES_COUNTS,    /* for each tick, and for one that was begun and never finished */
    TAC_FRAMES_HEADS,     /* for each command: seat, sequence number, kind, number of units */
    TAC_FRAMES_ARGUMENTS, /* as many as its kind takes */
    TAC_FRAMES_UNITS,     /* each as its difference from the one before */
    TAC_FRAMES_REFUSALS,  /* for each command of a finished tick */
    TAC_FRAMES_OUTCOMES,  /* for each finished tick: 0, or once ended, the winner plus 1 */
    TAC_FRAMES_HASHES,
    TAC_FRAMES_COLUMN_COUNT,
} tac_frame_column;

/* Counts of the players' own commands, from the start of the replay. */
typedef struct tac_totals {
    uint64_t commands, refused;
} tac_totals;

/* Collects the frames of one span. A zeroed writer is empty. */
typedef struct tac_frames_writer {
    tac_buffer columns[TAC_FRAMES_COLUMN_COUNT];
    uint32_t sequences[TAC_MAX_SEATS + 1]; /* each seat's last number in this span */
    int32_t command_count;
    tac_totals totals;
} tac_frames_writer;

/* These two write one tick, and must be given the same commands. A command that the format cannot
 * hold, such as one of an unknown kind, is left out; the simulation has refused it anyway. */
void tac_frames_begin_tick(tac_frames_writer *writer, const tac_schema *schema,
                           const tac_command *commands, int32_t count);
void tac_frames_end_tick(tac_frames_writer *writer, const tac_schema *schema,
                         const tac_frame *frame);
/* Returns an upper bound on the bytes that tac_frames_pack will append. */
size_t tac_frames_size(const tac_frames_writer *writer);
/* Appends the span and starts the next. */
void tac_frames_pack(tac_frames_writer *writer, tac_buffer *out);
void tac_frames_writer_free(tac_frames_writer *writer);

/* The frames of a span that has been read. A zeroed one is empty. */
typedef struct tac_frames {
    TAC_ARRAY(tac_frame) ticks;
    /* The simulation crashed in a tick, which is the last of `ticks` and has only its commands. */
    bool has_unfinished;
    tac_totals totals;
    tac_commands commands;
    TAC_ARRAY(tac_refusal) refusals;
    tac_ints units;
    tac_unpacker unpacker;
} tac_frames;

/* Replaces `frames` with those in a chunk's bytes. Returns false if the bytes are malformed. */
bool tac_frames_unpack(tac_frames *frames, const tac_schema *schema, tac_bytes bytes,
                       int32_t first_tick, int32_t tick_count);
void tac_frames_free(tac_frames *frames);

#endif
