#include "gpu/runtime/driver.h"

#include "interp/base/checked.h"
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

// Only relative places are tried, so an installed tree can be moved, and never uses the build tree.
static bool find_module(const char *own_folder, const char *name, char path[2 * PATH_MAX]) {
  static const char *const folders[] = {PADCHECK_MODULE_FOLDERS};
  for (int i = 0; i < PC_COUNT_OF(folders); i++) {
    snprintf(path, 2 * (size_t)PATH_MAX, "%s/%s/libpadcheck_%s.so", own_folder, folders[i], name);
    if (access(path, F_OK) == 0)
      return true;
  }
  return false;
}

pc_status gpu_load_driver(const char *name, const gpu_driver **driver, pc_diag *diag) {
  char own[PATH_MAX], path[2 * PATH_MAX];
  if (!find_own_file(own))
    return PC_FAIL(diag, PC_SYSTEM, "cannot find the folder that padcheck runs from");
  const char *folder = dirname(own);
  if (!find_module(folder, name, path))
    return PC_FAIL(diag, PC_SYSTEM,
                   "cannot load the %s module: there is no libpadcheck_%s.so in %s or in the "
                   "library folder that goes with it",
                   name, name, folder);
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
