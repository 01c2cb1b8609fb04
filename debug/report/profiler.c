/* Taking samples.
 *
 * A timer of the process's processor time sends a signal, whose handler adds the thread's stack to
 * a tree. The handler allocates nothing. Names and places are worked out only at the end. */
#include "debug/report/profiler.h"

#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <sys/time.h>
#include <time.h>

#include "debug/context/operands.h"
#include "debug/context/place.h"
#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/frames.h"
#include "vm/exec/native_stack.h"
#include "vm/memory/heap.h"
#include "vm/numbers/number.h"

#define MICROSECONDS_BETWEEN_SAMPLES 2000
#define MOST_ENTRIES 200
/* Unwinding is most of what a sample costs. */
#define MOST_MACHINE_FRAMES 24
#define MOST_NODES 500000
#define PROTO_CAPACITY 16384
#define ROOT 0

/* An instruction of a proto, or with no proto a machine address. */
typedef struct Spot {
    const Proto *proto;
    uintptr_t position;
} Spot;

typedef struct Node {
    Spot spot;
    int parent, first_child, next_sibling; /* ROOT where there is none */
    int samples;                           /* that end here */
} Node;

typedef struct Sample {
    Spot spots[MOST_ENTRIES]; /* innermost first */
    int count;
} Sample;

static Node *nodes;
static int node_count;
/* A set that keeps the protos of the nodes alive. Their own memory is not scanned. */
static const Proto **protos;
static int proto_count;
static bool is_busy;
static int64_t started_at;

static int64_t processor_nanos(void)
{
    struct timespec now;
    clock_gettime(CLOCK_PROCESS_CPUTIME_ID, &now);
    return now.tv_sec * 1000000000 + now.tv_nsec;
}

/* False once the set is half full. */
static bool keep_proto(const Proto *proto)
{
    size_t index = (uintptr_t)proto / GRANULE_BYTES % PROTO_CAPACITY;
    while (protos[index] != NULL && protos[index] != proto)
        index = (index + 1) % PROTO_CAPACITY;
    if (protos[index] == NULL && proto_count < PROTO_CAPACITY / 2) {
        protos[index] = proto;
        proto_count++;
    }
    return protos[index] == proto;
}

/* Native code shows as the Clojure calls that it runs, and only its shared routines as themselves.
 */
static bool add_entry(const StackEntry *entry, void *data)
{
    Sample *sample = data;
    const Frame *frame = entry->frame;
    if (entry->kind == ENTRY_C || (entry->kind == ENTRY_NATIVE && sample->count == 0))
        sample->spots[sample->count++] = (Spot){NULL, entry->address};
    else if (entry->kind == ENTRY_CALL && frame_pc(frame) >= 0 &&
             frame_pc(frame) < frame->proto->code_count && keep_proto(frame->proto))
        sample->spots[sample->count++] = (Spot){frame->proto, (uintptr_t)frame_pc(frame)};
    return sample->count < MOST_ENTRIES;
}

/* The parent itself, once the tree is full. */
static int child_for(int parent, Spot spot)
{
    for (int child = nodes[parent].first_child; child != ROOT; child = nodes[child].next_sibling)
        if (nodes[child].spot.proto == spot.proto && nodes[child].spot.position == spot.position)
            return child;
    if (node_count == MOST_NODES)
        return parent;
    nodes[node_count] = (Node){spot, parent, ROOT, nodes[parent].first_child, 0};
    return nodes[parent].first_child = node_count++;
}

/* The machine frames outside the innermost Clojure call only lead from one call to the next. They
 * would split one function's time by how much of the stack was unwound. */
static void add_sample(const Sample *sample)
{
    int innermost_call = 0;
    while (innermost_call < sample->count && sample->spots[innermost_call].proto == NULL)
        innermost_call++;
    int node = ROOT;
    for (int i = sample->count - 1; i >= 0; i--)
        if (i <= innermost_call || sample->spots[i].proto != NULL)
            node = child_for(node, sample->spots[i]);
    nodes[node].samples++;
}

static void on_timer(UNUSED int number, UNUSED siginfo_t *info, void *context)
{
    if (__atomic_exchange_n(&is_busy, true, __ATOMIC_ACQUIRE))
        return;
    int saved_errno = errno;
    Sample sample;
    sample.count = 0;
    native_stack_each(context, MOST_MACHINE_FRAMES, add_entry, &sample);
    add_sample(&sample);
    errno = saved_errno;
    __atomic_store_n(&is_busy, false, __ATOMIC_RELEASE);
}

static void set_timer(suseconds_t microseconds)
{
    struct timeval interval = {.tv_usec = microseconds};
    setitimer(ITIMER_PROF, &(struct itimerval){interval, interval}, NULL);
}

/* With every signal blocked, the collector cannot stop a thread that holds a lock of the unwinder.
 */
void profiler_start(void)
{
    nodes = calloc(MOST_NODES, sizeof(Node));
    if (nodes == NULL)
        THROW(OutOfMemoryError, "No memory for a profile");
    node_count = 1;
    protos = NEW_ARRAY(const Proto *, PROTO_CAPACITY);
    struct sigaction action = {.sa_sigaction = on_timer, .sa_flags = SA_SIGINFO | SA_RESTART};
    sigfillset(&action.sa_mask);
    sigaction(SIGPROF, &action, NULL);
    started_at = processor_nanos();
    set_timer(MICROSECONDS_BETWEEN_SAMPLES);
}

static Value describe_machine_frame(uintptr_t address)
{
    char name[LONGEST_FRAME_NAME];
    machine_frame_name(address, name);
    return MAP_OF(KEYWORD("kind"),
                  machine_frame_is_native(address) ? KEYWORD("native") : KEYWORD("c"),
                  KEYWORD("name"), string_from_c(name));
}

static Value describe_call(const Proto *proto, int pc)
{
    const Function *function = proto->function;
    bool is_users = is_users_function(function);
    return MAP_OF(KEYWORD("kind"), KEYWORD("clojure"),                                //
                  KEYWORD("name"), string_from_c(function_label(function)),           //
                  KEYWORD("place"), is_users ? place_of_instruction(proto, pc) : NIL, //
                  KEYWORD("user?"), boolean(is_users),                                //
                  KEYWORD("java"), java_member_called_by(&proto->code[pc]));
}

static Value describe(Spot spot, Value *known)
{
    uintptr_t key =
        spot.proto != NULL ? (uintptr_t)&spot.proto->code[spot.position] : spot.position;
    Value description = coll_get(*known, long_new((int64_t)key), NIL);
    if (description == NIL) {
        description = spot.proto != NULL ? describe_call(spot.proto, (int)spot.position)
                                         : describe_machine_frame(spot.position);
        *known = coll_assoc(*known, long_new((int64_t)key), description);
    }
    return description;
}

/* The tree is left busy, so that a signal which is still on its way changes nothing. */
Value profiler_stop(void)
{
    set_timer(0);
    while (__atomic_exchange_n(&is_busy, true, __ATOMIC_ACQUIRE))
        sched_yield();
    double milliseconds = (double)(processor_nanos() - started_at) / 1e6;
    Value described = vector_empty(), known = map_empty();
    for (const Node *node = nodes + 1; node < nodes + node_count; node++) {
        Value parent = node->parent == ROOT ? NIL : fixnum(node->parent - 1);
        Value entry = coll_assoc(describe(node->spot, &known), KEYWORD("parent"), parent);
        described =
            vector_conj(described, coll_assoc(entry, KEYWORD("samples"), fixnum(node->samples)));
    }
    return MAP_OF(KEYWORD("milliseconds"), double_new(milliseconds), KEYWORD("nodes"), described);
}
