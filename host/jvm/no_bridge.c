/* What stands for bridge/ in a build that had no JDK. */
#include "host/jvm/jdk.h"

void bridge_install(void)
{
}

void bridge_extend_classpath(UNUSED Value path)
{
}
