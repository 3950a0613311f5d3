/* Cutting the replay into `replay` messages. */
#include "net/server/replay_transfer.h"

enum { PIECE_BYTES = 64 << 10 };

void tac_replay_transfer_launch(tac_replay_transfer *transfer, uint64_t id)
{
    *transfer = (tac_replay_transfer){.id = id};
}

void tac_replay_transfer_offer(tac_replay_transfer *transfer, tac_storage replay, bool complete)
{
    TAC_ASSERT(!replay.read || replay.size);
    *transfer = (tac_replay_transfer){replay, complete, transfer->id};
}

void tac_replay_download_start(tac_replay_download *download, const tac_message *fetch)
{
    *download = (tac_replay_download){true, true, fetch->offset, fetch->replay_id};
}

void tac_replay_download_fail(tac_replay_download *download, tac_link *link, const char *reason)
{
    TAC_ASSERT(download->active);
    char text[TAC_TEXT_SIZE];
    TAC_LABEL_SET(text, reason);
    download->active = false;
    tac_link_send(link, &(tac_message){TAC_MESSAGE_REPLAY, .code = TAC_FETCH_FAILED,
                                       .reason = tac_bytes_of_text(text)});
}

static void send_piece(const tac_replay_transfer *transfer, tac_replay_download *download,
                       tac_link *link)
{
    const tac_storage *replay = &transfer->replay;
    uint64_t size = replay->size(replay->context);
    uint64_t offset = download->offset;
    if (offset == size && !transfer->complete) return;
    size_t piece = size - offset < PIECE_BYTES ? (size_t)(size - offset) : PIECE_BYTES;
    uint8_t *bytes = tac_allocate(piece, 1);
    tac_error error = {.message = "the replay is not that long"};
    if (offset > size || !replay->read(replay->context, offset, bytes, piece, &error)) {
        tac_replay_download_fail(download, link, error.message);
    } else {
        download->offset += piece;
        download->active = download->offset < size || !transfer->complete;
        tac_fetch_state last = transfer->is_cut_short ? TAC_FETCH_CUT_SHORT : TAC_FETCH_WHOLE;
        tac_link_send(link,
                      &(tac_message){TAC_MESSAGE_REPLAY,
                                     .code = (int32_t)(download->active ? TAC_FETCH_MORE : last),
                                     .offset = offset, .size = size, .bytes = {bytes, piece}});
    }
    free(bytes);
}

void tac_replay_transfer_send(const tac_replay_transfer *transfer, tac_replay_download *download,
                              tac_link *link, const char *refusal, bool is_early)
{
    if (!download->active || link->queued_bytes > PIECE_BYTES) return;
    bool is_gone = download->replay_id && download->replay_id != transfer->id;
    if (download->replay_id && !is_gone && is_early) return;
    if (is_gone)
        tac_replay_download_fail(download, link, "the server no longer has that match's replay");
    else if (refusal)
        tac_replay_download_fail(download, link, refusal);
    else if (!transfer->replay.read)
        tac_replay_download_fail(download, link, "the server has no replay of the match");
    else
        send_piece(transfer, download, link);
}
