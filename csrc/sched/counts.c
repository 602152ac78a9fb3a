#include "sched/counts.h"

static uint32_t size_of(const karl_domain_counts *counts) {
    return (counts->domains ? counts->domains->count : counts->state->node_count) + 1;
}

bool karl_counts_init(karl_domain_counts *counts, const karl_state *state, karl_arena *arena,
                      const karl_domains *domains) {
    *counts = (karl_domain_counts){state, arena, .domains = domains};
    counts->by_domain = KARL_ZEROS(arena, int64_t, size_of(counts));
    counts->counted = KARL_ZEROS(arena, uint64_t, karl_bits_chunks(size_of(counts)));
    return !arena->exhausted;
}

// The sign goes last, so that small counts have few digits.
static uint64_t code_of(int64_t count) {
    return count < 0 ? (uint64_t)-count << 1 | 1 : (uint64_t)count << 1;
}

static void recode(const karl_domain_counts *counts, karl_id domain, int64_t former) {
    uint64_t code = code_of(counts->by_domain[domain]);
    if (!karl_numbers_widen(counts->codes, code | code_of(former))) {
        return;
    }
    for (uint64_t changed = code ^ code_of(former); changed; changed &= changed - 1) {
        uint32_t digit = karl_lowest_bit(changed);
        karl_bits having = counts->codes->digits[digit];
        if (counts->domains) {
            karl_domain_mark(counts->state, counts->domains, domain, having, code >> digit & 1);
        } else {
            karl_bits_put(having, domain, code >> digit & 1);
        }
    }
}

void karl_counts_add(karl_domain_counts *counts, karl_id domain, int64_t amount) {
    counts->by_domain[domain] += amount;
    karl_bits_put(counts->counted, domain, true);
    if (counts->codes) {
        recode(counts, domain, counts->by_domain[domain] - amount);
    }
}

void karl_counts_split(karl_domain_counts *counts, karl_node_classes *classes) {
    if (!counts->codes &&
        (counts->codes = karl_numbers_new(counts->arena, counts->state->chunks))) {
        KARL_EACH_COMMON (domain, counts->counted, counts->counted,
                          karl_bits_chunks(size_of(counts))) {
            recode(counts, domain, 0);
        }
    }
    const karl_domains *domains = counts->domains;
    bool has_fewer_domains =
        domains && domains->masks && counts->codes && domains->count < counts->codes->width;
    for (karl_id domain = 0; has_fewer_domains && domain < domains->count; domain++) {
        karl_classes_split(classes, domains->masks + (size_t)domain * classes->chunks);
    }
    karl_classes_split_by(classes, has_fewer_domains ? NULL : counts->codes);
}
