#include "gpu/runtime/driver.h"

#include "interp/base/diag.h"

#include <dlfcn.h>
#include <libgen.h>
#include <limits.h>
#include <link.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

// The program or shared library that this code was linked into.
static bool find_own_file(char path[PATH_MAX]) {
  static const char marker = 0;
  Dl_info symbol;
  struct link_map *object = NULL;
  if (!dladdr1(&marker, &symbol, (void **)&object, RTLD_DL_LINKMAP))
    return false;
  return realpath(object->l_name[0] ? object->l_name : "/proc/self/exe", path) != NULL;
}

pc_status gpu_load_driver(const char *name, const gpu_driver **driver, pc_diag *diag) {
  char own[PATH_MAX], path[2 * PATH_MAX];
  if (!find_own_file(own))
    return PC_FAIL(diag, PC_SYSTEM, "cannot find the folder that padcheck runs from");
  const char *folder = dirname(own);
  snprintf(path, sizeof path, "%s/libpadcheck_%s.so", folder, name);
  if (access(path, F_OK) != 0)
    snprintf(path, sizeof path, "%s/../lib/libpadcheck_%s.so", folder, name);
  void *module = dlopen(path, RTLD_NOW | RTLD_LOCAL);
  if (!module)
    return PC_FAIL(diag, PC_SYSTEM, "cannot load the %s module: %s", name, dlerror());
  *driver = dlsym(module, "gpu_module_driver");
  if (!*driver || (*driver)->launch_size != sizeof(gpu_launch))
    return PC_FAIL(diag, PC_SYSTEM, "%s belongs to another build of padcheck", path);
  return PC_OK;
}

pc_status gpu_check(const gpu_driver *driver, int error, const char *action, pc_diag *diag) {
  if (error == 0)
    return PC_OK;
  return PC_FAIL(diag, driver->classify(error), "%s failed: %s (error %d)", action,
                 driver->describe(error), error);
}
