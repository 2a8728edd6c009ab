// Loading a user's backend from a shared library.
#include "gpu/runtime/plugin.h"

#include "interp/base/diag.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <string.h>

bool gpu_names_plugin(const char *name) {
  const char *extension = name ? strrchr(name, '.') : NULL;
  return name && (strchr(name, '/') || (extension && strcmp(extension, ".so") == 0));
}

pc_status gpu_open_plugin(const char *path, pc_backend *backend, pc_diag *diag) {
  // Without a slash, dlopen() would search the system's folders instead.
  char explicit_path[PATH_MAX + 2];
  snprintf(explicit_path, sizeof explicit_path, "%s%s", strchr(path, '/') ? "" : "./", path);
  void *library = dlopen(explicit_path, RTLD_NOW | RTLD_LOCAL);
  if (!library)
    return PC_FAIL(diag, PC_SYSTEM, "cannot load the plugin: %s", dlerror());
  __typeof__(pc_plugin) *describe;
  *(void **)&describe = dlsym(library, "pc_plugin");
  if (!describe)
    return PC_FAIL(diag, PC_INVALID, "%s is no plugin: it does not export pc_plugin()", path);
  pc_diag_set(diag, "pc_plugin() gave no table");
  const pc_backend *table = describe(diag);
  if (!table) {
    diag->message[sizeof diag->message - 1] = '\0';
    pc_diag_prefix(diag, "%s", path);
    return PC_SYSTEM;
  }
  if (table->version != PC_BACKEND_VERSION)
    return PC_FAIL(diag, PC_INVALID,
                   "%s has interface version %u, but this padcheck has %d; build it again with "
                   "this padcheck's headers",
                   path, table->version, PC_BACKEND_VERSION);
  *backend = *table;
  backend->name = table->name ? table->name : "a plugin";
  backend->device = table->device ? table->device : "no device named";
  return PC_OK;
}
