/* Marks where the program's static variables end and those of its libraries begin. The Makefile
 * links this file after all the others. */
char statics_end;
