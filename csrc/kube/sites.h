// One side of a diff: each site in its manifests that bears on placement.
#ifndef KARL_KUBE_SITES_H
#define KARL_KUBE_SITES_H

#include "kube/subject.h"

typedef enum {
    KARL_SITE_WORKLOAD,
    KARL_SITE_MENTION, // see kube/mentions.h
    KARL_SITE_FILE,    // one that can't be read
} karl_site_type;

typedef struct {
    karl_site_type type;
    karl_str file;
    karl_str relative_file; // from the side's folder
    karl_workload workload; // a mention has only its object and holder, and a file neither
    karl_placement placement;
    karl_error error;   // why rules can't say all of it; a mention's is not worded yet
    karl_value written; // with an error, what is compared in their place
} karl_site;

typedef KARL_ARRAY(karl_site) karl_sites;

// `source` is as for karl_source_read(). If it is the list of the files in a `folder`, whose data
// is otherwise NULL, one that can't be read is a site and no error.
bool karl_read_sites(karl_call *call, const karl_value *source, karl_str folder, karl_sites *sites);

// Whether it has a say in where pods run, or may have.
bool karl_site_places_pods(const karl_site *site);

// Gives the site's error, with its place, or NULL if it has none.
const karl_error *karl_site_error(karl_call *call, karl_site *site);

#endif
