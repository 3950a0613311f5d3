/* This compiles, and links to the shared library, only while a release's API still holds. RELEASE
 * names that release's list. */
#include <stdio.h>

#include <tactus/disk.h>
#include <tactus/kit.h>
#include <tactus/nav.h>
#include <tactus/planner.h>
#include <tactus/pool.h>
#include <tactus/room.h>
#include <tactus/space.h>
#include <tactus/udp.h>

/* The sizes and offsets are those of 64-bit machines. */
#define SAME_PLACE(now, then) (sizeof(void *) != 8 || (now) == (then))
#define HAS_TYPE(thing, ...) __builtin_types_compatible_p(__typeof__(thing), __VA_ARGS__)

/* A function's address, kept so that the linker must find the function. */
typedef struct {
    void (*function)(void);
} need;

#define VALUE(name, value) _Static_assert((name) == (value), #name " has another value");
#define STRUCT(name, size)                                                                         \
    _Static_assert(SAME_PLACE(sizeof(name), size), #name " has another size");
#define MEMBER(name, member, offset, ...)                                                          \
    _Static_assert(SAME_PLACE(offsetof(name, member), offset) &&                                   \
                       HAS_TYPE(((name *)0)->member, __VA_ARGS__),                                 \
                   #name "." #member " has moved or changed");
#define FUNCTION(name, ...)                                                                        \
    _Static_assert(HAS_TYPE(name, __VA_ARGS__), #name " has another type");                        \
    const need needs_##name = {(void (*)(void))(name)};
#include RELEASE

int main(void) { return puts(tac_version()) < 0; }
