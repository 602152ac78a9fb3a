// Shows AddressSanitizer the edges of an arena's pieces, which it would take for one block. Without
// the sanitizer all of this compiles to nothing.
#ifndef KARL_BASE_ARENA_GUARD_H
#define KARL_BASE_ARENA_GUARD_H

#include <stdbool.h>
#include <stddef.h>

#if defined(__SANITIZE_ADDRESS__)
#define KARL_GUARDED
#elif defined(__has_feature)
#if __has_feature(address_sanitizer)
#define KARL_GUARDED
#endif
#endif

// Asked before each piece is handed out, in a guarded build. A test defines its own, to run out of
// memory at any piece and not only where a block ends.
bool karl_guard_refuses_piece(void);

#ifdef KARL_GUARDED
#include <sanitizer/asan_interface.h>

enum { KARL_RED_ZONE = 32 }; // the forbidden bytes after each piece
#define karl_guard_forbid(start, size) ASAN_POISON_MEMORY_REGION(start, size)
#define karl_guard_allow(start, size) ASAN_UNPOISON_MEMORY_REGION(start, size)
#define karl_guard_refuses() karl_guard_refuses_piece()
#else
enum { KARL_RED_ZONE = 0 };
#define karl_guard_forbid(start, size) ((void)0)
#define karl_guard_allow(start, size) ((void)0)
#define karl_guard_refuses() false
#endif

#endif
