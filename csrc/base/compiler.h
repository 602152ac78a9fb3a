// Optional help from the compiler. The core is plain C11 without it.
#ifndef KARL_BASE_COMPILER_H
#define KARL_BASE_COMPILER_H

#include <stdint.h> // which says what the C library is

#ifdef __GNUC__
#define KARL_COLD __attribute__((cold, noinline))
#define KARL_INLINE __attribute__((always_inline)) inline
#define KARL_NOINLINE __attribute__((noinline))
#define KARL_PRINTF(format_at) __attribute__((format(printf, format_at, (format_at) + 1)))
#else
#define KARL_COLD
#define KARL_INLINE inline
#define KARL_NOINLINE
#define KARL_PRINTF(format_at)
#endif

// For a hot loop: adds a version with wider vectors, which the loader picks if the CPU has them.
// Only for a static function: GCC would export any other from the library.
#if defined(__x86_64__) && defined(__GLIBC__) && defined(__GNUC__) && !defined(__clang__) && \
    !defined(__SANITIZE_ADDRESS__) && !defined(__SANITIZE_THREAD__)
#define KARL_WIDE __attribute__((target_clones("avx2", "default")))
#else
#define KARL_WIDE
#endif

#define KARL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
