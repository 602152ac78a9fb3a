// Expands node rules into Kubernetes' terms, which know neither negation nor lists of names, and
// are ORed where rules are ANDed.
#ifndef KARL_KUBE_NODE_TERMS_H
#define KARL_KUBE_NODE_TERMS_H

#include "kube/placement.h"

// Sets `terms` to those of a REQUIRE, PREFER, AVOID or REPEL of nodes. A preference's are disjoint.
bool karl_node_terms_of_rule(karl_call *call, const karl_rule *rule, karl_node_terms *terms);

// Lists of terms that must all hold. All zeros is the empty product.
typedef struct {
    KARL_ARRAY(karl_node_terms) factors;
    size_t term_count; // of the result
    size_t word_count;
} karl_node_product;

// Fails, blaming `origin`, if the result would pass a limit.
bool karl_node_product_add(karl_call *call, karl_node_product *product,
                           const karl_node_terms *factor, karl_origin origin);
bool karl_node_product_expand(karl_call *call, const karl_node_product *product,
                              karl_node_terms *terms);

// The keys and values in a selector, which is the measure of KARL_MAX_EXPANDED_WORDS.
size_t karl_selector_word_count(const karl_selector *selector);
size_t karl_node_terms_word_count(const karl_node_terms *terms);
bool karl_check_word_count(karl_call *call, size_t word_count, karl_origin origin);

bool karl_check_node_terms(karl_call *call, size_t term_count, size_t word_count,
                           karl_origin origin);

#endif
