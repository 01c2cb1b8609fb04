/* The fronts that a stop opens when no REPL or editor is there. */
#ifndef FRAMELET_CLI_FRONTS_H
#define FRAMELET_CLI_FRONTS_H

void default_fronts_start(void);

#endif
