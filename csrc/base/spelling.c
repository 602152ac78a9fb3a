#include "base/spelling.h"

enum { LONGEST_WORD = 64 };

typedef struct {
    char letters[LONGEST_WORD];
    size_t size;
} folded_word;

static folded_word fold(karl_str word) {
    folded_word folded = {.size = 0};
    for (size_t i = 0; i < word.size && folded.size < LONGEST_WORD; i++) {
        if (word.data[i] != '_' && word.data[i] != '-') {
            folded.letters[folded.size++] = (char)(word.data[i] | 0x20);
        }
    }
    return folded;
}

static int smaller(int a, int b) {
    return a < b ? a : b;
}

// The optimal string alignment distance.
static size_t edit_distance(const folded_word *a, const folded_word *b) {
    unsigned char cost[LONGEST_WORD + 1][LONGEST_WORD + 1];
    for (size_t i = 0; i <= a->size; i++) {
        for (size_t j = 0; j <= b->size; j++) {
            if (i == 0 || j == 0) {
                cost[i][j] = (unsigned char)(i + j);
                continue;
            }
            int best = smaller(smaller(cost[i - 1][j], cost[i][j - 1]) + 1,
                               cost[i - 1][j - 1] + (a->letters[i - 1] != b->letters[j - 1]));
            if (i > 1 && j > 1 && a->letters[i - 1] == b->letters[j - 2] &&
                a->letters[i - 2] == b->letters[j - 1]) {
                best = smaller(best, cost[i - 2][j - 2] + 1);
            }
            cost[i][j] = (unsigned char)best;
        }
    }
    return cost[a->size][b->size];
}

void karl_spelling_consider(karl_spelling *spelling, karl_str candidate) {
    folded_word written = fold(spelling->written);
    folded_word meant = fold(candidate);
    size_t most = (meant.size + 1) / 3;
    if (written.size > meant.size + most || meant.size > written.size + most) {
        return;
    }
    size_t distance = edit_distance(&written, &meant);
    if (distance <= most && (spelling->best.size == 0 || distance < spelling->distance)) {
        spelling->best = candidate;
        spelling->distance = distance;
    }
}

// How many letters one word has more or less often than the other.
static size_t letters_apart(karl_str a, karl_str b) {
    int surplus[32] = {0};
    for (size_t i = 0; i < a.size; i++) {
        surplus[a.data[i] & 31] += a.data[i] >= 'A' && a.data[i] != '_';
    }
    for (size_t i = 0; i < b.size; i++) {
        surplus[b.data[i] & 31] -= b.data[i] >= 'A' && b.data[i] != '_';
    }
    int apart = 0;
    for (size_t i = 0; i < KARL_COUNT(surplus); i++) {
        apart += surplus[i] < 0 ? -surplus[i] : surplus[i];
    }
    return (size_t)apart;
}

bool karl_spelling_is_within(karl_str written, karl_str meant, size_t slips) {
    // A slip brings or takes at most two letters, which rules out most words without the table.
    karl_spelling spelling = {.written = written};
    bool is_too_long = written.size > meant.size + slips && !karl_str_has(written, '_') &&
                       !karl_str_has(written, '-');
    if (!is_too_long && letters_apart(written, meant) <= 2 * slips) {
        karl_spelling_consider(&spelling, meant);
    }
    return spelling.best.size > 0 && spelling.distance <= slips;
}

bool karl_spelling_hint(karl_call *call, const karl_spelling *spelling, const char *otherwise) {
    if (spelling->best.size > 0) {
        return karl_hint(call, "did you mean %s?", karl_quote(call, spelling->best));
    }
    return karl_hint(call, "%s", otherwise);
}
