/* Reading, locking and writing the files of tokens. Each is one line: a token, and perhaps an
 * address. The lock is a draft that would replace the file. */
#include "source/token_store.h"

#include <stdio.h>
#include <string.h>

#include "base/duration.h"
#include "base/text.h"
#include "platform/files.h"
#include "platform/machine.h"
#include "platform/paths.h"

/* A token whose match is not where it was is tried until it is this much older than the newest. */
enum { UNLISTED_SECONDS = 24 * 60 * 60 };

static const char *path_of(int32_t file, tac_buffer *path)
{
    tac_user_folder("logs", path);
    tac_buffer_print(path, "last-seat");
    if (file) tac_buffer_print(path, "-%d", file + 1);
    return tac_buffer_text(path);
}

/* Returns NULL if another window has locked the file. */
static tac_draft *lock_file(int32_t file)
{
    tac_buffer path = {0};
    tac_draft_desc desc = {{path_of(file, &path), TAC_IF_EXISTS_REPLACE, TAC_ACCESS_PRIVATE},
                           .is_durable = true};
    tac_draft *lock = tac_draft_open(&desc, NULL);
    tac_buffer_free(&path);
    return lock;
}

/* The result's token is "" if the file is missing or damaged. */
static stored_token read_file(int32_t file)
{
    tac_buffer path = {0};
    tac_buffer line = {0};
    stored_token read = {file, .time_ns = tac_file_time_ns(path_of(file, &path))};
    if (!tac_file_read(tac_buffer_text(&path), 256, &line, NULL) ||
        sscanf(tac_buffer_text(&line), "%32s %127s", read.token, read.address) < 1 ||
        !tac_token_check(tac_bytes_of_text(read.token), NULL))
        read = (stored_token){file};
    tac_buffer_free(&path);
    tac_buffer_free(&line);
    return read;
}

static int rank_of(const stored_token *t, const char *address)
{
    return (*t->token != '\0') + (*t->address != '\0') +
           (*t->address && !strcmp(t->address, address));
}

/* Reads every file. Tokens for this address come first, then those for any other, then those for
 * none, and then the empty files. Within each of those groups the newest comes first. */
static void read_all(const char *address, stored_token all[TOKEN_FILES])
{
    for (int32_t file = 0; file < TOKEN_FILES; file++) {
        const stored_token read = read_file(file);
        int32_t at = file;
        for (; at > 0; at--) {
            int lead = rank_of(&read, address) - rank_of(&all[at - 1], address);
            if (lead < 0 || (!lead && read.time_ns < all[at - 1].time_ns)) break;
            all[at] = all[at - 1];
        }
        all[at] = read;
    }
}

static bool try_lock(token_store *store, const stored_token *t)
{
    store->lock = lock_file(t->file);
    store->locked = *t;
    return store->lock;
}

void token_store_unlock(token_store *store)
{
    tac_draft_discard(store->lock);
    store->lock = NULL;
}

bool token_store_try_next(token_store *store, const char *address)
{
    stored_token all[TOKEN_FILES];
    int64_t newest_ns = 0;
    token_store_unlock(store);
    read_all(address, all);
    for (int32_t i = 0; i < TOKEN_FILES; i++)
        if (all[i].time_ns > newest_ns) newest_ns = all[i].time_ns;
    for (const stored_token *t = all; t < all + TOKEN_FILES && *t->token; t++) {
        bool is_stale = !*t->address && newest_ns - t->time_ns > TAC_SECONDS(UNLISTED_SECONDS);
        if (is_stale || store->tried >> t->file & 1) continue;
        store->tried |= 1U << t->file;
        if (try_lock(store, t)) return true;
    }
    return false;
}

void token_store_lock(token_store *store, const char *token)
{
    token_store_unlock(store);
    for (int32_t file = 0; file < TOKEN_FILES && !store->lock; file++) {
        const stored_token read = read_file(file);
        if (!strcmp(read.token, token)) try_lock(store, &read);
    }
}

void token_store_save(token_store *store, const char *token, const char *address)
{
    stored_token all[TOKEN_FILES];
    tac_buffer text = {0};
    tac_user_folder_make("logs", &text, NULL);
    text.size = 0;
    tac_buffer_print(&text, "%s %s", token, address);
    /* A draft is written only once, so a file that is locked already needs a new one. */
    if (store->lock) {
        token_store_unlock(store);
        store->lock = lock_file(store->locked.file);
    }
    read_all("", all);
    for (int32_t i = TOKEN_FILES - 1; i >= 0 && !store->lock; i--) try_lock(store, &all[i]);
    if (store->lock && tac_draft_write(store->lock, tac_buffer_bytes(&text), NULL) == text.size)
        tac_draft_publish(store->lock, NULL);
    store->locked = read_file(store->locked.file);
    tac_buffer_free(&text);
}

void token_store_unlist(token_store *store)
{
    const stored_token kept = store->locked;
    if (store->lock && *kept.address) token_store_save(store, kept.token, "");
}

void token_store_forget(token_store *store)
{
    tac_buffer path = {0};
    if (store->lock) tac_path_remove(path_of(store->locked.file, &path));
    token_store_unlock(store);
    tac_buffer_free(&path);
}

bool token_store_latest(stored_token *latest)
{
    token_store store = {0};
    bool found = token_store_try_next(&store, "") && *store.locked.address;
    *latest = store.locked;
    token_store_unlock(&store);
    return found;
}
