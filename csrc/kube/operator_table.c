#include "kube/operator_table.h"

#include "kube/operator_rules.h"

#define POD_FIELDS                                                          \
    {                                                                       \
        KARL_NAME_NODE_SELECTOR, KARL_NAME_AFFINITY, KARL_NAME_TOLERATIONS, \
            KARL_NAME_SPREAD_CONSTRAINTS                                    \
    }

static const karl_layout POD_TEMPLATE = {POD_FIELDS, .needs_containers = true};
static const karl_layout SHARDED = {POD_FIELDS, .spreads_add_labels = true};
static const karl_layout STRIMZI = {
    .fields = {KARL_NO_NAME, KARL_NAME_AFFINITY, KARL_NAME_TOLERATIONS,
               KARL_NAME_SPREAD_CONSTRAINTS},
};
static const karl_layout CLOUDNATIVE_PG = {
    POD_FIELDS,
    .affinities = (const karl_name[]){KARL_NAME_NODE_AFFINITY, KARL_NAME_ADDITIONAL_POD_AFFINITY,
                                      KARL_NAME_ADDITIONAL_POD_ANTI_AFFINITY},
    .nests_in_affinity = true,
};
static const karl_layout RABBITMQ = {
    .fields = {KARL_NO_NAME, KARL_NAME_AFFINITY, KARL_NAME_TOLERATIONS},
    .overlay = "override.statefulSet.spec.template.spec",
};
#define BARE                                                                                     \
    .fields = {KARL_NO_NAME, KARL_NO_NAME, KARL_NAME_TOLERATIONS, KARL_NAME_SPREAD_CONSTRAINTS}, \
    .is_affinity = true
static const karl_layout ROOK = {BARE};
static const karl_layout ZALANDO = {
    BARE,
    .affinities = (const karl_name[KARL_AFFINITY_COUNT]){KARL_NAME_NODE_AFFINITY},
};

#define APP "app.kubernetes.io/"
#define ECK "elasticsearch.k8s.elastic.co/"

// clang-format off
#define MONITORING(kind, name) \
    "monitoring.coreos.com", kind, "spec", .holder = "", .count = "replicas", .usual_count = 1, \
    .self = APP "instance=$N," APP "name=" name, .user_labels = "podMetadata.labels", \
    .label_families = APP ",prometheus.io/", .resources = "resources", \
    .sidecar = "cpu=10m,memory=50Mi", .claims = "storage.volumeClaimTemplate"
#define PROMETHEUS(kind, name) \
    MONITORING(kind, name), .layout = &SHARDED, .times = "shards", .container = "prometheus", \
    .add_rules = karl_add_prometheus_rules, .unmodelled = "shardingStrategy.topology"
#define ALERTING(kind, name) \
    MONITORING(kind, name), .layout = &KARL_POD_SPEC_LAYOUT, .labels = name "=$N", \
    .container = (name), .usual_requests = "memory=200Mi", .usual = KARL_FOR_EACH_RESOURCE

#define STRIMZI_POD(kind, section) \
    "kafka.strimzi.io", kind, section, .holder = "template.pod", .layout = &STRIMZI, \
    .user_labels = "/metadata.labels,template.pod.metadata.labels", \
    .label_families = APP ",strimzi.io/"
#define STRIMZI_SELF(kind, suffix) \
    .self = "strimzi.io/name=$N" suffix ",strimzi.io/cluster=$N,strimzi.io/kind=" kind
#define KAFKA_PART(key, name) \
    STRIMZI_POD("Kafka", "spec." key), .suffix = (name), STRIMZI_SELF("Kafka", name)
#define STRIMZI_NODES \
    .count = "replicas", .resources = "resources", .disks = "storage.volumes|storage"

#define CEPH(section) "ceph.rook.io", "CephCluster", section, .layout = &ROOK
#define CEPH_SELF(name) \
    .self = "app=rook-ceph-" name ",rook_cluster=$S|", .label_families = APP ",ceph,topology-location"
#define CEPH_DAEMON(name) \
    CEPH("spec"), .holder = "placement." name, .suffix = "-" name, CEPH_SELF(name), \
    .user_labels = "labels.all,labels." name, .resources = "resources." name, \
    .priority_class = "priorityClassNames." name "|priorityClassNames.all"
#define CEPH_ZONES "mon.stretchCluster|mon.zones"
#define DEVICE_SETS "spec.storage.storageClassDeviceSets.*"

#define RAY(kind, section) \
    "ray.io", kind, section, .holder = "template.spec", .layout = &POD_TEMPLATE, \
    .user_labels = "template.metadata.labels", .label_families = APP ",ray.io/"
#define RAY_HEAD(kind, spec) \
    RAY(kind, spec ".headGroupSpec"), .suffix = "-head", .usual_count = 1, \
    .sidecar = "cpu=500m,memory=512Mi", .sidecar_needs = "/" spec ".enableInTreeAutoscaling", \
    .sidecar_resources = "/" spec ".autoscalerOptions.resources"
#define RAY_WORKERS(kind, spec) \
    RAY(kind, spec ".workerGroupSpecs.*"), .suffix = "-$G-worker", .count = "replicas", \
    .least = "minReplicas", .most = "maxReplicas", .times = "numOfHosts", .suspended_by = "suspend"
// The cluster of a job or a service gets a random name, so no label tells its pods from others.
#define RAY_WITHIN(kind, spec) \
    {RAY_HEAD(kind, spec), .labels = "ray.io/group=headgroup,ray.io/node-type=head"}, \
    {RAY_WORKERS(kind, spec), .labels = "ray.io/group=$G,ray.io/node-type=worker"}

#define OTEL_NAME(part) APP "name=$A|" APP "name=$N-" part
#define OTEL(section, part) \
    "opentelemetry.io", "OpenTelemetryCollector", section, .holder = "", \
    .layout = &KARL_POD_SPEC_LAYOUT, .count = "replicas", .usual_count = 1, \
    .self = APP "instance=$S.$N|" OTEL_NAME(part) "," APP "component=opentelemetry-" part, \
    .labels = OTEL_NAME(part), .user_labels = "/metadata.labels", .label_families = APP, \
    .resources = "resources"

const karl_operand_kind KARL_OPERAND_KINDS[] = {
    {PROMETHEUS("Prometheus", "prometheus"),
     .labels = "prometheus=$N,operator.prometheus.io/name=$N", .more_resources = "thanos.resources"},
    {PROMETHEUS("PrometheusAgent", "prometheus-agent"),
     .labels = "operator.prometheus.io/name=$N", .mode = "mode"},
    {ALERTING("Alertmanager", "alertmanager")},
    {ALERTING("ThanosRuler", "thanos-ruler")},

    {KAFKA_PART("kafka", "-kafka"), STRIMZI_NODES, .usual_count = KARL_NO_COUNT,
     .add_rules = karl_add_strimzi_rules},
    {KAFKA_PART("zookeeper", "-zookeeper"), STRIMZI_NODES, .usual_count = 1},
    {KAFKA_PART("entityOperator", "-entity-operator"), .needs = "topicOperator|userOperator",
     .usual_count = 1, .more_resources = "topicOperator.resources,userOperator.resources"},
    {KAFKA_PART("cruiseControl", "-cruise-control"), .usual_count = 1, .resources = "resources"},
    {KAFKA_PART("kafkaExporter", "-kafka-exporter"), .usual_count = 1, .resources = "resources"},
    {STRIMZI_POD("KafkaNodePool", "spec"), STRIMZI_NODES, .usual_count = 1,
     .self = "strimzi.io/pool-name=$N,strimzi.io/cluster=$K|,strimzi.io/name=$K-kafka|,"
             "strimzi.io/kind=Kafka",
     .inherits = KARL_INHERITS_KAFKA, .add_rules = karl_add_strimzi_rules},
    {STRIMZI_POD("KafkaConnect", "spec"), STRIMZI_SELF("KafkaConnect", "-connect"),
     .count = "replicas", .usual_count = 3, .resources = "resources",
     .add_rules = karl_add_strimzi_rules},
    {"kafka.strimzi.io", "KafkaConnect", "spec", .needs = "build|template.buildPod",
     .holder = "template.buildPod", .layout = &STRIMZI, .suffix = "-build", .usual_count = 1,
     STRIMZI_SELF("KafkaConnect", "-connect-build"), .resources = "build.resources",
     .user_labels = "template.buildPod.metadata.labels"},

    {"postgresql.cnpg.io", "Cluster", "spec", .holder = "", .layout = &CLOUDNATIVE_PG,
     .count = "instances", .usual_count = 1, .self = "cnpg.io/cluster=$N,cnpg.io/podRole=instance",
     .user_labels = "inheritedMetadata.labels", .label_families = APP ",cnpg.io/,role",
     .resources = "resources", .disks = "storage,walStorage",
     .add_rules = karl_add_cloudnative_pg_rules},
    {"postgresql.cnpg.io", "Pooler", "spec", .holder = "template.spec", .layout = &POD_TEMPLATE,
     .count = "instances", .usual_count = 1, .self = "cnpg.io/poolerName=$N",
     .labels = "cnpg.io/podRole=pooler", .user_labels = "template.metadata.labels",
     .label_families = APP ",cnpg.io/", .container = "pgbouncer"},

    {"elasticsearch.k8s.elastic.co", "Elasticsearch", "spec.nodeSets.*",
     .holder = "podTemplate.spec", .layout = &KARL_POD_SPEC_LAYOUT, .suffix = "-es-$G",
     .count = "count", .self = ECK "statefulset-name=$N-es-$G," ECK "cluster-name=$N",
     .labels = "common.k8s.elastic.co/type=elasticsearch",
     .user_labels = "podTemplate.metadata.labels", .label_families = "k8s.elastic.co/",
     .container = "elasticsearch", .resources = "resources", .resources_win = true,
     .usual_requests = "memory=2Gi", .usual_limits = "memory=2Gi", .usual = KARL_IF_EMPTY,
     .claims = "volumeClaimTemplates", .usual_disk = "1Gi",
     .inherits = KARL_INHERITS_ECK_DEFAULT, .add_rules = karl_add_eck_rules},

    {"rabbitmq.com", "RabbitmqCluster", "spec", .holder = "", .layout = &RABBITMQ,
     .count = "override.statefulSet.spec.replicas|replicas", .usual_count = 1,
     .self = APP "name=$N", .labels = APP "component=rabbitmq," APP "part-of=rabbitmq",
     .user_labels = "override.statefulSet.spec.template.metadata.labels",
     .container = "rabbitmq", .resources = "resources",
     .usual_requests = "cpu=1,memory=2Gi", .usual_limits = "cpu=2,memory=2Gi",
     .claims = "override.statefulSet.spec.volumeClaimTemplates", .disks = "persistence",
     .usual_disk = "10Gi", .add_rules = karl_add_rabbitmq_rules},

    {CEPH("spec"), .holder = "placement.all", .suffix = "-all", .pods = KARL_NO_PODS},
    {CEPH_DAEMON("mon"), .count = "mon.count", .usual_count = 3,
     .claims = "mon.volumeClaimTemplate", .inherits = KARL_INHERITS_ROOK_ALL,
     .add_rules = karl_add_rook_mon_rules, .unmodelled = CEPH_ZONES},
    {CEPH_DAEMON("mgr"), .count = "mgr.count", .usual_count = 1,
     .more_resources = "resources.mgr-sidecar", .inherits = KARL_INHERITS_ROOK_ALL,
     .add_rules = karl_add_rook_mgr_rules, .unmodelled = CEPH_ZONES},
    {CEPH_DAEMON("osd"), .needs = "placement.osd|storage.nodes|storage.useAllNodes",
     .pods = KARL_UNCOUNTED, .inherits = KARL_INHERITS_ROOK_OSD},
    {CEPH("spec.placement.arbiter"), .holder = "", .suffix = "-arbiter", CEPH_SELF("mon"),
     .pods = KARL_UNCOUNTED},
    {CEPH("spec.placement.prepareosd"), .holder = "", .suffix = "-osd-prepare",
     CEPH_SELF("osd-prepare"), .pods = KARL_UNCOUNTED, .inherits = KARL_INHERITS_ROOK_OSD},
    {CEPH("spec.placement.*"), .holder = "", .suffix = "-$G", .pods = KARL_UNCOUNTED,
     .inherits = KARL_INHERITS_ROOK_ALL},
    {CEPH(DEVICE_SETS), .holder = "placement", .suffix = "-osd-$G", .count = "count",
     CEPH_SELF("osd"), .labels = "ceph.rook.io/DeviceSet=$G",
     .user_labels = "/spec.labels.all,/spec.labels.osd", .resources = "resources|/spec.resources.osd",
     .priority_class = "/spec.priorityClassNames.osd|/spec.priorityClassNames.all",
     .claims = "volumeClaimTemplates", .inherits = KARL_INHERITS_ROOK_OSD,
     // An OSD stays where its disk was prepared.
     .unmodelled = "preparePlacement"},
    {CEPH(DEVICE_SETS), .needs = "preparePlacement", .holder = "preparePlacement",
     .suffix = "-osd-prepare-$G", CEPH_SELF("osd-prepare"), .pods = KARL_UNCOUNTED,
     .inherits = KARL_INHERITS_ROOK_OSD},

    {RAY_HEAD("RayCluster", "spec"), .self = "ray.io/cluster=$N,ray.io/group=headgroup",
     .labels = "ray.io/node-type=head"},
    {RAY_WORKERS("RayCluster", "spec"), .self = "ray.io/cluster=$N,ray.io/group=$G",
     .labels = "ray.io/node-type=worker"},
    RAY_WITHIN("RayJob", "spec.rayClusterSpec"),
    {"ray.io", "RayJob", "spec.submitterPodTemplate", .holder = "spec", .layout = &POD_TEMPLATE,
     .suffix = "-submitter", .usual_count = 1, .user_labels = "metadata.labels"},
    RAY_WITHIN("RayService", "spec.rayClusterConfig"),

    {"acid.zalan.do", "postgresql", "spec", .holder = "", .layout = &ZALANDO,
     .count = "numberOfInstances", .usual_count = 1, .self = "cluster-name=$N,application=spilo",
     .label_families = "spilo-role,team", .resources = "resources",
     .usual_requests = "cpu=100m,memory=100Mi", .usual = KARL_FOR_EACH_RESOURCE,
     .more_containers = "sidecars", .priority_class = "podPriorityClassName", .disks = "volume",
     .unmodelled = "enableConnectionPooler|enableReplicaConnectionPooler|connectionPooler"},

    {OTEL("spec", "collector"), .least = "autoscaler.minReplicas", .most = "autoscaler.maxReplicas",
     .mode = "mode", .more_containers = "additionalContainers", .ports = "ports",
     .claims = "volumeClaimTemplates"},
    {OTEL("spec.targetAllocator", "targetallocator"), .needs = "enabled",
     .suffix = "-targetallocator"},

    {0},
};
// clang-format on
