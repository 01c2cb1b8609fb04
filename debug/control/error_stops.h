/* Stopping where an exception is thrown, before anything unwinds. */
#ifndef FRAMELET_DEBUG_CONTROL_ERROR_STOPS_H
#define FRAMELET_DEBUG_CONTROL_ERROR_STOPS_H

typedef enum ErrorStops { STOP_ON_NO_ERROR, STOP_ON_UNCAUGHT, STOP_ON_EVERY_ERROR } ErrorStops;

void stop_on_errors(ErrorStops which);
/* From now on, each throw is tried against the breakpoints that catch exceptions. */
void error_stops_start(void);

#endif
