/* The entry points of libFuzzer. TACTUS_FUZZ_TARGET names the target. If TACTUS_FUZZ_SEEDS names a
 * folder, the target's seeds are written there first. */
#include <stdio.h>
#include <string.h>

#include "fuzz.h"
#include "platform/files.h"

int LLVMFuzzerInitialize(const int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *data, size_t size, size_t room);

/* libFuzzer passes no context. */
// NOLINTBEGIN(cppcoreguidelines-avoid-non-const-global-variables)
static const fuzz_target *target;
static fuzz_games games;
// NOLINTEND(cppcoreguidelines-avoid-non-const-global-variables)

static void write_seeds(const char *folder)
{
    fuzz_seeds seeds = {0};
    tac_buffer path = {0};
    target->sow(&games, &seeds);
    for (int32_t i = 0; i < seeds.count; i++, path.size = 0) {
        tac_buffer_print(&path, "%s/seed-%d", folder, i);
        TAC_ASSERT(
            tac_file_write(tac_buffer_text(&path), tac_buffer_bytes(&seeds.items[i]), true, NULL));
    }
    tac_buffer_free(&path);
    fuzz_seeds_free(&seeds);
}

int LLVMFuzzerInitialize(const int *argc, char ***argv)
{
    (void)argc, (void)argv;
    const char *name = getenv("TACTUS_FUZZ_TARGET");
    for (const fuzz_target *const *each = fuzz_targets; name && *each; each++)
        if (!strcmp((*each)->name, name)) target = *each;
    if (!target) {
        fprintf(stderr, "TACTUS_FUZZ_TARGET must name a target; scripts/fuzz sets it\n");
        exit(2);
    }
    games = fuzz_games_load();
    const char *folder = getenv("TACTUS_FUZZ_SEEDS");
    if (folder) write_seeds(folder);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    fuzz_run(target, &games, (tac_bytes){data, size});
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *data, size_t size, size_t room, unsigned seed)
{
    tac_buffer changed = {0};
    fuzz_mutate(&(fuzz_mutator){{seed}, LLVMFuzzerMutate}, (tac_bytes){data, size}, &changed);
    if (changed.size && changed.size <= room) {
        size = changed.size;
        memcpy(data, changed.data, size);
    }
    tac_buffer_free(&changed);
    return size;
}
