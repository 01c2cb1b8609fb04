/* How much memory the process may use: the machine's, or less if its cgroup, or any above that,
 * says so. */
#include "vm/memory/allowance.h"

#include <limits.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

static size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static size_t limit_in_file(const char *path)
{
    size_t limit = SIZE_MAX;
    FILE *file = fopen(path, "re");
    if (file == NULL)
        return limit;
    if (fscanf(file, "%zu", &limit) != 1) /* "max" means no limit */
        limit = SIZE_MAX;
    fclose(file);
    return limit;
}

/* A container sees its own group as the root, so the groups below that may not be there. */
static size_t limit_from_group_up(const char *root, const char *mount, char *group,
                                  const char *name)
{
    size_t limit = SIZE_MAX;
    for (char *end = strchr(group, '\0'); end != NULL; end = strrchr(group, '/')) {
        *end = '\0';
        char path[2 * PATH_MAX];
        snprintf(path, sizeof path, "%s%s%s/%s", root, mount, group, name);
        limit = smaller(limit, limit_in_file(path));
    }
    return limit;
}

size_t memory_allowance(const char *root)
{
    size_t limit = (size_t)sysconf(_SC_PHYS_PAGES) * (size_t)sysconf(_SC_PAGESIZE);
    char line[PATH_MAX];
    snprintf(line, sizeof line, "%s/proc/self/cgroup", root);
    FILE *groups = fopen(line, "re");
    if (groups == NULL)
        return limit;
    /* Each line is number:controllers:group. In version 2 of cgroups there are no controllers. */
    while (fgets(line, sizeof line, groups) != NULL) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        char *group = strsep(&rest, "\n");
        if (group != NULL && controllers[0] == '\0')
            limit =
                smaller(limit, limit_from_group_up(root, "/sys/fs/cgroup", group, "memory.max"));
        else if (group != NULL && strstr(controllers, "memory") != NULL)
            limit = smaller(limit, limit_from_group_up(root, "/sys/fs/cgroup/memory", group,
                                                       "memory.limit_in_bytes"));
    }
    fclose(groups);
    return limit;
}
