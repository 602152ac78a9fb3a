// Optional help from the compiler. The core is plain C11 without it.
#ifndef KARL_BASE_COMPILER_H
#define KARL_BASE_COMPILER_H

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

#define KARL_COUNT(array) (sizeof(array) / sizeof((array)[0]))

#endif
