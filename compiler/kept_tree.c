/* Packing trees, and unpacking them. */
#include "compiler/kept_tree.h"

typedef enum Detail { DETAIL_VALUE, DETAIL_BINDING, DETAIL_WHOLE_NODE } Detail;

/* Each is followed by its children's. */
typedef struct PackedNode {
    Value form;
    Span span;
    union {
        Value value;
        Binding *binding;
        const Node *whole; /* with no children, for the few nodes that have more than this holds */
    };
    int child_count;
    uint8_t op, opcode, detail;
    bool is_written : 1, is_variadic : 1, has_finally : 1, is_method : 1;
} PackedNode;

typedef struct KeptTree {
    const PackedNode *nodes;
    int first;
} KeptTree;

static int count_nodes(const Node *node)
{
    check_c_stack();
    int count = 1;
    for (int i = 0; i < node->children.count; i++)
        count += count_nodes(node_child(node, i));
    return count;
}

static void pack_detail(PackedNode *packed, const Node *node)
{
    if (node->fn != NULL || node->fields.count > 0 ||
        (node->binding != NULL && node->value != NIL)) {
        Node *whole = NEW(Node);
        whole->value = node->value;
        whole->binding = node->binding;
        whole->fn = node->fn;
        whole->fields = node->fields;
        whole->frame = node->frame;
        packed->detail = DETAIL_WHOLE_NODE;
        packed->whole = whole;
    } else if (node->binding != NULL) {
        packed->detail = DETAIL_BINDING;
        packed->binding = node->binding;
    } else {
        packed->detail = DETAIL_VALUE;
        packed->value = node->value;
    }
}

/* Gives the index after the last node that it wrote. */
static int pack(PackedNode *nodes, int index, const Node *node)
{
    check_c_stack();
    if (node->op == NODE_FN) {
        KeptTree *tree = NEW(KeptTree);
        tree->nodes = nodes;
        tree->first = index;
        node->fn->tree = tree;
    }
    PackedNode *packed = &nodes[index++];
    packed->form = node->form;
    packed->span = node->span;
    packed->child_count = node->children.count;
    packed->op = node->op;
    packed->opcode = node->opcode;
    packed->is_written = node->is_written;
    packed->is_variadic = node->is_variadic;
    packed->has_finally = node->has_finally;
    packed->is_method = node->is_method;
    pack_detail(packed, node);
    for (int i = 0; i < node->children.count; i++)
        index = pack(nodes, index, node_child(node, i));
    return index;
}

void kept_tree_pack(const Node *fn)
{
    pack(NEW_ARRAY(PackedNode, count_nodes(fn)), 0, fn);
}

static Node *unpack(const PackedNode *nodes, int *index)
{
    check_c_stack();
    const PackedNode *packed = &nodes[(*index)++];
    Node *node = NEW(Node);
    if (packed->detail == DETAIL_WHOLE_NODE)
        *node = *packed->whole;
    else if (packed->detail == DETAIL_BINDING)
        node->binding = packed->binding;
    else
        node->value = packed->value;
    node->form = packed->form;
    node->span = packed->span;
    node->op = packed->op;
    node->opcode = packed->opcode;
    node->is_written = packed->is_written;
    node->is_variadic = packed->is_variadic;
    node->has_finally = packed->has_finally;
    node->is_method = packed->is_method;
    for (int i = 0; i < packed->child_count; i++)
        node_add(node, unpack(nodes, index));
    return node;
}

const Node *kept_tree_unpack(const KeptTree *tree)
{
    return unpack(tree->nodes, &(int){tree->first});
}
