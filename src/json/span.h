// The scanner's inner loops, each of which measures a span of bytes as strspn does. The SSE2
// versions take sixteen bytes at a time, and are tested against the portable ones. The text must
// end in a NUL and have FILE_PADDING readable bytes after it.
#ifndef BAKE_JSON_SPAN_H
#define BAKE_JSON_SPAN_H

#include "base/common.h"

// The first byte that is not JSON white space.
static inline const char *span_space_portable(const char *at) {
    while (*at == ' ' || *at == '\n' || *at == '\r' || *at == '\t') {
        at++;
    }
    return at;
}

// The first quote, backslash, control character or byte beyond ASCII.
static inline const char *span_plain_text_portable(const char *at) {
    while ((signed char)*at >= ' ' && *at != '"' && *at != '\\') {
        at++;
    }
    return at;
}

// The length of the text from the opening brace at `start` to the brace that balances it,
// inclusive. Braces inside strings count too. Returns 0 if the length is over `most`, or the text
// ends first.
static inline size_t span_braces_portable(const char *start, size_t most) {
    int depth = 0;
    for (size_t i = 0; i < most && start[i]; i++) {
        depth += (start[i] == '{') - (start[i] == '}');
        if (depth == 0) {
            return i + 1;
        }
    }
    return 0;
}

#if defined(__SSE2__) && !defined(BAKE_PORTABLE)
#include <emmintrin.h>

static inline __m128i span_equal(__m128i bytes, char byte) {
    return _mm_cmpeq_epi8(bytes, _mm_set1_epi8(byte));
}

static inline const char *span_space(const char *at) {
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i blanks = _mm_or_si128(span_equal(bytes, ' '), span_equal(bytes, '\t'));
        __m128i breaks = _mm_or_si128(span_equal(bytes, '\n'), span_equal(bytes, '\r'));
        unsigned others = 0xFFFFU ^ (unsigned)_mm_movemask_epi8(_mm_or_si128(blanks, breaks));
        if (others) {
            return at + __builtin_ctz(others);
        }
    }
}

static inline const char *span_plain_text(const char *at) {
    for (;; at += 16) {
        __m128i bytes = _mm_loadu_si128((const __m128i *)at);
        __m128i marks = _mm_or_si128(span_equal(bytes, '"'), span_equal(bytes, '\\'));
        // The comparison is signed, so it also catches the bytes from 0x80 up.
        __m128i unprintable = _mm_cmplt_epi8(bytes, _mm_set1_epi8(' '));
        unsigned stops = (unsigned)_mm_movemask_epi8(_mm_or_si128(marks, unprintable));
        if (stops) {
            return at + __builtin_ctz(stops);
        }
    }
}

static inline size_t span_braces(const char *start, size_t most) {
    int depth = 0;
    for (size_t at = 0; at < most; at += 64) {
        uint64_t stops = 0;
        for (size_t i = 0; i < 64; i += 16) {
            __m128i bytes = _mm_loadu_si128((const __m128i *)(start + at + i));
            __m128i braces = _mm_or_si128(span_equal(bytes, '{'), span_equal(bytes, '}'));
            stops |=
                (uint64_t)(unsigned)_mm_movemask_epi8(_mm_or_si128(braces, span_equal(bytes, 0)))
                << i;
        }
        for (; stops; stops &= stops - 1) {
            size_t i = at + (size_t)__builtin_ctzll(stops);
            depth += start[i] == '{' ? 1 : -1;
            if (depth == 0 || !start[i]) {
                return start[i] && i < most ? i + 1 : 0;
            }
        }
    }
    return 0;
}
#else
#define span_braces span_braces_portable
#define span_space span_space_portable
#define span_plain_text span_plain_text_portable
#endif

#endif
