/* Reads who may do what with a file, and changes nothing. Implemented in posix/ and win32/.
 * Paths are UTF-8. Each function returns 0 or a negative libuv error. */
#ifndef PINSH_SECURITY_H
#define PINSH_SECURITY_H

#include <stdint.h>

/* The file's owner, group, DACL and integrity label as SDDL, which the caller frees. It is empty on POSIX. */
int security_descriptor(const char *path, char **sddl);

/* The Windows access mask that this process is granted on the file. UV_ENOTSUP on POSIX. */
int security_rights(const char *path, uint32_t *granted);

/* Whether the system would start the program. None of it runs. */
int security_may_start(const char *path);

#endif
