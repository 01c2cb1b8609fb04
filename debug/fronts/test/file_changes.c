/* What `framelet test --watch` knows of files: which ones change, by inotify, and which ones the
 * program looks at. */
#include <errno.h>
#include <poll.h>
#include <sys/inotify.h>
#include <unistd.h>

#include "vm/collections/collection.h"
#include "vm/collections/map.h"
#include "vm/collections/vector.h"
#include "vm/exec/error.h"
#include "vm/io/streams.h"
#include "vm/numbers/number.h"
#include "vm/object/builtin.h"
#include "vm/observe/hooks.h"
#include "vm/text/text.h"

/* A file that is being written is of interest only once it is closed. */
#define EVENTS (IN_CLOSE_WRITE | IN_MOVED_TO | IN_MOVED_FROM | IN_CREATE | IN_DELETE)
#define BUFFER_BYTES 65536

/* Changes. Only one thread may use these functions. */

static int notifier = -1;
static Value folders; /* by the number of their watch */

DEBUG_INTERNAL(watch_folder, "watch-folder!", 1, 1, "([path])",
               "Has await-file-changes tell of the files directly in this folder, if it exists.")
{
    if (notifier < 0 && (notifier = inotify_init1(IN_CLOEXEC)) < 0)
        THROW(IOException, "Cannot watch files: %s", strerror(errno));
    int watch = inotify_add_watch(notifier, string_to_c(args[0]), EVENTS | IN_ONLYDIR);
    if (watch < 0 && errno == ENOSPC)
        THROW(IOException, "Cannot watch %S: the limit fs.inotify.max_user_watches is reached",
              args[0]);
    if (watch >= 0)
        folders = coll_assoc(folders, fixnum(watch), args[0]);
    return NIL;
}

static Value add_change(Value paths, const struct inotify_event *event)
{
    if (event->mask & IN_Q_OVERFLOW)
        return vector_conj(paths, NIL);
    bool is_still_open = (event->mask & IN_CREATE) && !(event->mask & IN_ISDIR);
    if (event->len == 0 || is_still_open)
        return paths;
    Value folder = coll_get(folders, fixnum(event->wd), NIL);
    return vector_conj(paths, string_format("%S/%s", folder, event->name));
}

DEBUG_INTERNAL(await_file_changes, "await-file-changes", 1, 1, "([milliseconds])",
               "Waits for something to happen, for ever if milliseconds is negative, and gives nil "
               "if nothing does. "
               "Else gives the paths that have been saved, moved or deleted. nil among them stands "
               "for any path.")
{
    Value paths = vector_empty();
    int ready;
    while ((ready = poll(&(struct pollfd){notifier, POLLIN, 0}, 1, as_int(args[0]))) < 0 &&
           errno == EINTR)
        thread_poll();
    if (ready <= 0)
        return NIL;
    _Alignas(struct inotify_event) char buffer[BUFFER_BYTES];
    ssize_t size = read(notifier, buffer, sizeof buffer);
    if (size < 0)
        throw_io_error(errno);
    for (const char *next = buffer; next < buffer + size;) {
        const struct inotify_event *event = (const struct inotify_event *)next;
        paths = add_change(paths, event);
        next += sizeof *event + event->len;
    }
    return paths;
}

/* Uses */

static Value uses;

static void note_use(Value path, bool is_writing)
{
    Value use = VECTOR_OF(path, boolean(is_writing));
    Value before = __atomic_load_n(&uses, __ATOMIC_ACQUIRE);
    while (!__atomic_compare_exchange_n(&uses, &before, coll_conj(before, use), false,
                                        __ATOMIC_ACQ_REL, __ATOMIC_ACQUIRE)) {
    }
}

DEBUG_INTERNAL(take_paths_used, "take-paths-used!", 0, 0, "([])",
               "Gives a set of each path that the program has opened or asked about since the last "
               "call, as [path written?]. They are noted from the first call on.")
{
    Value taken = __atomic_exchange_n(&uses, set_empty(), __ATOMIC_ACQ_REL);
    OBSERVE(hooks.on_path, note_use);
    return taken;
}
