// VolumeAttachments.
#include "cluster/storage.h"
#include "load/read.h"

static bool load(karl_loader *loader, const karl_object *object) {
    const karl_value *spec = karl_object_field(object, "spec");
    karl_attachment attachment = {0};
    karl_id node = KARL_SYMBOL_EMPTY;
    karl_id volume = KARL_SYMBOL_EMPTY;
    return karl_load_symbol(loader, spec, "attacher", &attachment.driver) &&
           karl_load_symbol(loader, spec, "nodeName", &node) &&
           karl_load_symbol(loader, KARL_GET(spec, "source"), "persistentVolumeName", &volume) &&
           karl_cluster_put(loader->cluster, KARL_VOLUME_ATTACHMENT, node, volume, &attachment,
                            sizeof attachment);
}

static const karl_kept_field FIELDS[] = {
    KARL_KEEP_IN("spec", KARL_KEEP("attacher"), KARL_KEEP("nodeName"),
                 KARL_KEEP_IN("source", KARL_KEEP("persistentVolumeName"))),
    KARL_END_OF_FIELDS};

const karl_object_kind KARL_VOLUME_ATTACHMENT_KIND = {
    "storage.k8s.io",       "v1", "VolumeAttachment", "volumeattachments",
    KARL_VOLUME_ATTACHMENT, load, .fields = FIELDS,
};
