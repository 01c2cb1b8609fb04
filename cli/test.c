/* The options of reports. */
#include "cli/options.h"

OPTION(keep_secrets, .name = "--keep-secrets",
       .help = "Leaves secrets unmasked in test reports and saved contexts.");
