/* Persistent queues. Items leave from a seq and arrive in a vector, which takes the seq's place
 * when that runs out. So the seq is nil only in an empty queue. */
#include "vm/collections/queue.h"
#include "vm/collections/layouts.h"
#include "vm/object/builtin.h"
#include "vm/seqs/chunk.h"

typedef struct QueueSeq {
    Seq seq;
    Value front, rear;
} QueueSeq;

static Value queue_new(int32_t count, Value front, Value rear, Value meta)
{
    Queue *queue = NEW_OBJECT(Queue, CLS(PersistentQueue));
    queue->collection.count = count;
    queue->collection.meta = meta;
    queue->front = front != NIL ? front : seq_of(rear);
    queue->rear = front != NIL ? rear : vector_empty();
    return (Value)queue;
}

Value queue_of_vector(Value vector, Value meta)
{
    return queue_new(AS(Vector, vector)->count, NIL, vector, meta);
}

static Value queue_conj(Value queue, Value item)
{
    const Queue *self = AS(Queue, queue);
    return queue_new(self->collection.count + 1, self->front, vector_conj(self->rear, item),
                     self->collection.meta);
}

static Value queue_peek(Value queue)
{
    return seq_first(AS(Queue, queue)->front);
}

static Value queue_pop(Value queue)
{
    const Queue *self = AS(Queue, queue);
    if (self->front == NIL)
        return queue;
    return queue_new(self->collection.count - 1, seq_next(self->front), self->rear,
                     self->collection.meta);
}

static Value empty_queue(void)
{
    return ONCE(queue_new(0, NIL, vector_empty(), NIL));
}

static Value queue_with_meta(Value queue, Value meta)
{
    return collection_with_meta(queue, sizeof(Queue), meta);
}

static Value queue_emptied(Value queue)
{
    return queue_with_meta(empty_queue(), collection_meta(queue));
}

static bool queue_each(Value queue, Visit visit, void *data)
{
    const Queue *self = AS(Queue, queue);
    return seq_each(self->front, visit, data) && seq_each(self->rear, visit, data);
}

static Value queue_seq_new(Value front, Value rear)
{
    if (front == NIL)
        return seq_of(rear);
    QueueSeq *seq = NEW_OBJECT(QueueSeq, CLS(PersistentQueue_Seq));
    seq->front = front;
    seq->rear = rear;
    return (Value)seq;
}

static Value queue_seq(Value queue)
{
    return queue_seq_new(AS(Queue, queue)->front, AS(Queue, queue)->rear);
}

static Value queue_seq_first(Value seq)
{
    return seq_first(AS(QueueSeq, seq)->front);
}

static Value queue_seq_next(Value seq)
{
    Value front = seq_next(AS(QueueSeq, seq)->front), rear = AS(QueueSeq, seq)->rear;
    return front != NIL ? queue_seq_new(front, rear) : queue_seq_new(seq_of(rear), NIL);
}

CLASS(PersistentQueue, "clojure.lang.PersistentQueue",
      "clojure.lang.Obj clojure.lang.IPersistentList java.util.Collection clojure.lang.Counted "
      "clojure.lang.IHashEq",
      .seq = queue_seq, .each = queue_each, .count = collection_count, .conj = queue_conj,
      .peek = queue_peek, .pop = queue_pop, .empty = queue_emptied, .equiv = sequential_equiv,
      .hash = vector_hash, .equals = sequential_equals, .hash_code = sequential_hash_code,
      .meta = collection_meta, .with_meta = queue_with_meta);

CLASS(PersistentQueue_Seq, "clojure.lang.PersistentQueue$Seq", "clojure.lang.ASeq", SEQ_OPS,
      .first = queue_seq_first, .next = queue_seq_next);

STATIC_FIELD(PersistentQueue, EMPTY)
{
    return empty_queue();
}
