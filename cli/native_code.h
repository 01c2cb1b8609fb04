/* Turning the second tier on, as the command line and the environment say. */
#ifndef FRAMELET_CLI_NATIVE_CODE_H
#define FRAMELET_CLI_NATIVE_CODE_H

/* Call it once the options have been prepared. */
void native_code_start(void);

#endif
