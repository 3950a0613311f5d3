/* This compiles, and links to the shared library, only while source that was written for a release
 * still does. RELEASE names that release's list. */
#include <stdio.h>

#include <tactus/disk.h>
#include <tactus/kit.h>
#include <tactus/nav.h>
#include <tactus/planner.h>
#include <tactus/pool.h>
#include <tactus/room.h>
#include <tactus/space.h>
#include <tactus/udp.h>

#define HAS_TYPE(thing, ...) __builtin_types_compatible_p(__typeof__(thing), __VA_ARGS__)

/* A function's address, kept so that the linker must find the function. */
typedef struct {
    void (*function)(void);
} need;

#define VALUE(name, value) _Static_assert((name) == (value), #name " has another value");
#define MEMBER(name, member, ...)                                                                  \
    _Static_assert(HAS_TYPE(((name *)0)->member, __VA_ARGS__), #name "." #member " has changed");
#define FUNCTION(name, ...)                                                                        \
    _Static_assert(HAS_TYPE(name, __VA_ARGS__), #name " has another type");                        \
    const need needs_##name = {(void (*)(void))(name)};
#include RELEASE

int main(void) { return puts(tac_version()) < 0; }
