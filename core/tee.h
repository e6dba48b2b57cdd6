/* The whole life of the process that pinsh puts in front of a filter such as `tail`. See shell/pipes/hidden.lua. */
#ifndef PINSH_TEE_H
#define PINSH_TEE_H

/* The first of the executable's three arguments in such a process. Internal. */
#define TEE_ARGUMENT "--tee"

/* Copies stdin to stdout, and appends it to a file until that has `limit` bytes. A file that cannot be written costs
 * the copy, and never the output. At the end, the file's name with ".ms" holds how many milliseconds it all took. */
int tee_main(const char *file, const char *limit);

#endif
