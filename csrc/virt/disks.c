// What a VM's volumes add to its pod.
#include "virt/vm.h"

#include "load/volumes.h"

// CDI makes a claim of each, unless it is there.
static bool add_data_volume(const karl_loader *loader, const karl_value *template,
                            karl_id namespace_name) {
    const karl_value *spec = KARL_GET(template, "spec");
    const karl_value *pvc = KARL_GET(spec, "pvc");
    karl_member field = {karl_value_of_str(KARL_STR("spec")),
                         *(pvc->kind != KARL_NULL ? pvc : KARL_GET(spec, "storage"))};
    karl_id name = KARL_SYMBOL_EMPTY;
    karl_claim claim;
    if (!karl_load_map(loader, spec, "pvc", &pvc) ||
        !karl_load_map(loader, spec, "storage", &pvc) ||
        !karl_load_symbol(loader, KARL_GET(template, "metadata"), "name", &name) ||
        !karl_load_claim(loader, &(karl_value){KARL_MAP, .count = 1, .members = &field}, &claim)) {
        return false;
    }
    claim.is_new = true;
    return karl_cluster_get(loader->cluster, KARL_PERSISTENT_VOLUME_CLAIM, namespace_name, name) ||
           karl_cluster_put(loader->cluster, KARL_PERSISTENT_VOLUME_CLAIM, namespace_name, name,
                            &claim, sizeof claim);
}

static bool read_volume(const karl_loader *loader, const karl_value *volume, karl_vm *vm) {
    const karl_value *host_disk = KARL_GET(volume, "hostDisk");
    karl_mount mount = {.kind = KARL_MOUNT_CLAIM};
    vm->support_counts[KARL_CONTAINER_DISK] +=
        !vm->config->mounts_images && KARL_GET(volume, "containerDisk")->kind != KARL_NULL;
    vm->has_downward_metrics |= KARL_GET(volume, "downwardMetrics")->kind != KARL_NULL;
    if (host_disk->kind != KARL_NULL && !karl_value_is_true(KARL_GET(host_disk, "shared"))) {
        karl_vm_pin(loader->cluster, vm, "it has a hostDisk that is not shared");
    }
    return karl_load_symbol(loader, KARL_GET(volume, "persistentVolumeClaim"), "claimName",
                            &mount.name) &&
           karl_load_symbol(loader, KARL_GET(volume, "dataVolume"), "name", &mount.name) &&
           karl_load_symbol(loader,
                            KARL_GET(KARL_GET(volume, "ephemeral"), "persistentVolumeClaim"),
                            "claimName", &mount.name) &&
           (mount.name == KARL_SYMBOL_EMPTY ||
            KARL_APPEND(&loader->call->arena, &vm->claims, mount));
}

bool karl_vm_read_volumes(const karl_loader *loader, const karl_value *spec,
                          const karl_value *owner, karl_id namespace_name, karl_vm *vm) {
    karl_values templates;
    karl_values volumes;
    bool is_read = karl_load_list(loader, owner, "dataVolumeTemplates", &templates) &&
                   karl_load_list(loader, spec, "volumes", &volumes);
    for (uint32_t i = 0; is_read && i < templates.count; i++) {
        is_read = add_data_volume(loader, &templates.items[i], namespace_name);
    }
    for (uint32_t i = 0; is_read && i < volumes.count; i++) {
        is_read = read_volume(loader, &volumes.items[i], vm);
    }
    return is_read && karl_check_mount_count(loader->call, spec, vm->claims.count);
}
