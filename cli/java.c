/* The options that are about the JVM. */
#include "cli/options.h"
#include "host/jvm/jdk.h"

static void refuse_java(UNUSED const char *value)
{
    jdk_refuse();
}

OPTION(no_java, .name = "--no-java", .prepare = refuse_java,
       .help = "Never starts a JVM: only the built-in Java classes exist.");
OPTION(jvm_option, .name = "-J", .argument = "OPTION", .apply = jdk_add_option,
       .help = "Gives the JVM an option, such as -J-Xmx1g or -J-Dname=value.");
