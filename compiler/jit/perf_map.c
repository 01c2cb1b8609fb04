/* The map for `perf`: a line of address, size and name for each piece of native code. */
#include "compiler/jit/perf_map.h"

#include <fcntl.h>
#include <inttypes.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static int map = -1;

/* Anyone can write in /tmp, so a file that is there already is never written through. */
bool perf_map_start(void)
{
    char path[sizeof "/tmp/perf-2147483647.map"];
    snprintf(path, sizeof path, "/tmp/perf-%d.map", (int)getpid());
    unlink(path);
    map = open(path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, S_IRUSR | S_IWUSR);
    return map >= 0;
}

void perf_map_add(const void *code, size_t size, const char *name)
{
    if (map >= 0)
        dprintf(map, "%" PRIxPTR " %zx %s\n", (uintptr_t)code, size, name);
}
