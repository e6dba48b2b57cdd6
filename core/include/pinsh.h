/* pinsh: a persistent, pinned bash and an environment doctor for coding agents.
 *
 * This header is the whole embedding API. A host opens an engine and exchanges JSON-RPC messages with it; see
 * docs/embedding.md for the messages. An engine owns one thread, and briefly uses others. It never exits, prints,
 * changes directory or installs a signal handler in its host, and any number of engines can share a process. */
#ifndef PINSH_H
#define PINSH_H

#include <stddef.h>

#ifdef __cplusplus
extern "C" {
#endif

#if defined(_WIN32) && defined(PINSH_BUILDING_DLL)
#define PINSH_API __declspec(dllexport)
#elif defined(__GNUC__) && !defined(_WIN32)
#define PINSH_API __attribute__((visibility("default")))
#else
#define PINSH_API
#endif

typedef struct pinsh_engine pinsh_engine;

/* Receives one JSON-RPC message, on the engine's thread. The text is UTF-8, ends with a NUL, has no line break and is
 * valid until the function returns. The function may call pinsh_send, but not pinsh_close. */
typedef void (*pinsh_message_fn)(void *user, const char *json, size_t size);

/* Starts an engine. `config_json` is the text of a config file, or NULL for the defaults. `install_root` is the folder
 * that holds bin/pinsh and share/pinsh. On failure, returns NULL and writes the cause into `error`, which may be NULL.
 */
PINSH_API pinsh_engine *pinsh_open(const char *config_json, const char *install_root, pinsh_message_fn on_message,
                                   void *user, char *error, size_t error_size);

/* Queues one JSON-RPC message, from any thread. Returns 0, or -1 when memory has run out or the engine is closing. */
PINSH_API int pinsh_send(pinsh_engine *engine, const char *json, size_t size);

/* Ends every shell and job, removes their folders and frees the engine. Calls that are still running are answered
 * first; no message arrives after it returns. */
PINSH_API void pinsh_close(pinsh_engine *engine);

/* The library's version, such as "0.2.0". */
PINSH_API const char *pinsh_version(void);

#ifdef __cplusplus
}
#endif

#endif
