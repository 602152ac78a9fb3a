// The pods of the templates that stand for VMs: KubeVirt's kinds, and Forklift's Plan.
#include "cluster/owners.h"
#include "control/template.h"
#include "virt/instancetypes.h"
#include "virt/launcher.h"
#include "virt/plan.h"

// A launcher after admission, which a Plan's VMs of one size share.
typedef struct {
    karl_machine machine;
    karl_placement placement;
    karl_id rules, demand;
    karl_str refusal;
    karl_instance instance;
} model;

typedef struct karl_launcher {
    karl_str name, id;
    const model *model;
} launcher;

typedef struct {
    karl_loader loader;
    karl_installation installation;
    karl_template blank; // before KubeVirt and admission have added to it
} reader;

static bool is_convertor(const karl_template *template) {
    return template->subject->workload.layout == &KARL_PLAN_LAYOUTS[1];
}

// NULL if it fails.
static const model *make_model(const reader *in, const karl_vm *vm) {
    karl_call *call = in->loader.call;
    karl_cluster *cluster = in->loader.cluster;
    karl_template made = in->blank;
    karl_pod_spec spec;
    karl_virt_pod pod = {
        &call->arena, cluster,        &in->installation, karl_namespace_of(cluster, &made.pod),
        &spec,        &made.placement};
    if (!karl_pod_spec_read(call, cluster, karl_template_spec(&made), &KARL_ABSENT, &spec)) {
        return NULL;
    }
    if (is_convertor(&made)) {
        karl_make_convertor(&pod, made.subject->workload.holder->value);
    } else {
        karl_set_launcher_containers(&pod, vm);
        karl_add_launcher_selectors(&pod, vm);
    }
    if (call->arena.exhausted || !karl_template_admit(call, cluster, &made, &spec)) {
        return NULL;
    }
    model kept = {vm->machine,
                  made.placement,
                  made.pod.rules,
                  made.pod.demand,
                  vm->refusal ? karl_str_of(vm->refusal) : made.standing_refusal,
                  vm->instance};
    return karl_array_copy(&call->arena, &kept, sizeof kept);
}

// Each VM of a pool gets its own copy of the data volumes.
static bool set_volumes(const reader *in, const karl_vm *vm, karl_template *template) {
    const karl_cluster *cluster = in->loader.cluster;
    karl_arena *arena = &in->loader.call->arena;
    karl_id home = karl_namespace_of(cluster, &template->pod);
    KARL_EACH (const karl_mount, mount, vm->claims) {
        const karl_claim *claim = karl_view_claim(cluster, home, mount->name).claim;
        if (karl_template_runs(template) == KARL_RUNS_COUNT && claim && claim->is_new) {
            karl_claim_template own = {karl_symbol_text(cluster, mount->name), *claim, false};
            (void)KARL_APPEND(arena, &template->volumes.claims, own);
        } else {
            (void)KARL_APPEND(arena, &template->volumes.shared, *mount);
        }
    }
    return !arena->exhausted;
}

static bool read_vm(const reader *in, const karl_template_options *options,
                    karl_template *template) {
    const karl_workload *workload = &template->subject->workload;
    const karl_path *instance = workload->holder->parent;
    bool is_bare = karl_str_equal(workload->kind->kind, KARL_STR("VirtualMachineInstance"));
    bool has_owner =
        !karl_str_starts_with(workload->kind->kind, KARL_STR("VirtualMachineInstance"));
    const karl_value *owner = has_owner ? instance->parent->value : &KARL_ABSENT;
    karl_id home = karl_namespace_of(in->loader.cluster, &template->pod);
    karl_vm vm;
    if (!karl_vm_read(&in->loader, instance->value, owner, home, &vm) ||
        !karl_apply_instancetype(&in->loader, KARL_GET(owner, "instancetype"),
                                 workload->holder->value, home, &vm) ||
        !karl_vm_finish(&in->loader, options->requests, &vm)) {
        return false;
    }
    vm.instance.run_strategy = is_bare ? KARL_RUN_ONCE : vm.instance.run_strategy;
    if (vm.instance.run_strategy == KARL_RUN_HALTED && options->replicas < 0) {
        template->count = 0;
    }
    launcher only = {KARL_STR(""), KARL_STR(""), make_model(in, &vm)};
    return only.model && set_volumes(in, &vm, template) &&
           KARL_APPEND(&in->loader.call->arena, &template->launchers, only);
}

typedef struct {
    karl_plan plan;
    karl_intern names, sizes;
    KARL_ARRAY(launcher) by_size;
} plan_reader;

static const model *model_for(const reader *in, plan_reader *state,
                              const karl_planned_vm *planned) {
    karl_arena *arena = &in->loader.call->arena;
    const karl_machine *machine = &planned->vm.machine;
    int64_t key[] = {planned->instancetype, machine->vcpus,        machine->guest_memory,
                     machine->cpu_model,    machine->is_dedicated, planned->vm.has_tpm};
    karl_id size =
        karl_intern_keep(arena, &state->sizes, arena, (karl_str){(const char *)key, sizeof key});
    if (size < state->by_size.count) {
        return state->by_size.items[size].model;
    }
    karl_vm vm = planned->vm;
    vm.instance.run_strategy = KARL_RUN_ALWAYS;
    launcher first = {.model = size == KARL_NO_ID ? NULL : make_model(in, &vm)};
    return first.model && KARL_APPEND(arena, &state->by_size, first) ? first.model : NULL;
}

static bool add_planned(const reader *in, plan_reader *state, const karl_value *item,
                        karl_template *template) {
    karl_call *call = in->loader.call;
    karl_planned_vm planned;
    if (!karl_plan_read_vm(&in->loader, &state->plan, item, &planned)) {
        return false;
    }
    const karl_value *target = KARL_GET(item, "targetName");
    uint32_t known = state->names.strings.count;
    if (karl_intern_add(&call->arena, &state->names, planned.name) < known && target->count > 0) {
        return karl_fail(call, KARL_INVALID_NAME, target, "another VM of the Plan is named %s",
                         karl_quote(call, planned.name));
    }
    bool has_pod = is_convertor(template) ? planned.is_converted
                                          : planned.vm.instance.run_strategy != KARL_RUN_HALTED;
    if (!has_pod && item != &KARL_ABSENT) {
        return true;
    }
    launcher added = {planned.name, planned.id, model_for(in, state, &planned)};
    return added.model && KARL_APPEND(&call->arena, &template->launchers, added);
}

static bool read_plan(const reader *in, const karl_template_options *options,
                      karl_template *template) {
    const karl_value *spec = template->subject->workload.holder->value;
    karl_id own_namespace = karl_object_namespace(
        in->loader.cluster, template->subject->workload.object, options->namespace_name);
    plan_reader state = {.plan = {spec, karl_namespace_of(in->loader.cluster, &template->pod),
                                  options->inventory, options->requests, own_namespace}};
    karl_values items;
    if (!karl_load_list(&in->loader, spec, "vms", &items)) {
        return false;
    }
    KARL_EACH (const karl_value, item, items) {
        if (!add_planned(in, &state, item, template)) {
            return false;
        }
    }
    template->count = options->replicas < 0 ? template->launchers.count : template->count;
    // A question about its next pod still needs one.
    return template->launchers.count > 0 || add_planned(in, &state, &KARL_ABSENT, template);
}

static void take_rules(karl_template *template, const model *from) {
    template->placement = from->placement;
    template->pod.rules = from->rules;
}

bool karl_read_launchers(karl_call *call, karl_cluster *cluster,
                         const karl_template_options *options, karl_template *template) {
    reader in = {{call, .cluster = cluster}, karl_installation_of(cluster), *template};
    if (!(karl_template_runs(template) == KARL_RUNS_PLAN ? read_plan : read_vm)(&in, options,
                                                                                template)) {
        return false;
    }
    template->launcher = template->launchers.items;
    take_rules(template, template->launcher->model);
    karl_turn_to_next_vm(template);
    return true;
}

// VMs of different sizes keep the same rules where they can, which the scheduler is quicker with.
void karl_turn_to_next_vm(karl_template *template) {
    if (!template->launcher) {
        return;
    }
    const launcher *next = &template->launchers.items[template->made % template->launchers.count];
    if (!karl_machines_select_alike(&next->model->machine, &template->launcher->model->machine)) {
        take_rules(template, next->model);
    }
    template->launcher = next;
    template->pod.demand = next->model->demand;
    template->standing_refusal = next->model->refusal;
}

karl_str karl_template_vm_name(const karl_template *template) {
    return template->launcher ? template->launcher->name : KARL_STR("");
}

karl_str karl_template_vm_id(const karl_template *template) {
    return template->launcher ? template->launcher->id : KARL_STR("");
}

static void stop_dumped_launcher(karl_state *state, karl_id pod) {
    const karl_cluster *cluster = state->cluster;
    karl_buffer owner = karl_buffer_in(state->arena);
    karl_buffer_add_text(&owner, "VirtualMachineInstance/");
    karl_buffer_add(&owner, karl_pod_name(cluster, pod));
    karl_pod like = *karl_state_pod(state, pod);
    like.workload = karl_find_symbol(cluster, karl_buffer_str(&owner));
    for (karl_id id = 0; like.workload != KARL_NO_ID && id < cluster->pods.count; id++) {
        const karl_pod *other = karl_state_pod(state, id);
        if (id != pod && !other->is_deleted && karl_pods_are_siblings(cluster, other, &like)) {
            karl_release_claims(state, other);
            karl_state_remove_pod(state, id);
        }
    }
}

void karl_start_vm(karl_state *state, const karl_template *template, karl_id pod) {
    karl_cluster *cluster = state->cluster;
    if (!template->launcher || is_convertor(template)) {
        return;
    }
    if (template->keeps_name) {
        stop_dumped_launcher(state, pod);
    }
    karl_state_put(state, KARL_VIRTUAL_MACHINE_INSTANCE,
                   karl_namespace_of(cluster, karl_state_pod(state, pod)),
                   karl_symbol(cluster, karl_pod_name(cluster, pod)),
                   &template->launcher->model->instance, sizeof(karl_instance));
}
