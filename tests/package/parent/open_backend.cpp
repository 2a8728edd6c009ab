// Opens the backend that the argument names, and prints its device or the error.
#include "padcheck/padcheck.h"

#include <cstdio>

#if defined(__OPTIMIZE__) || defined(_OPENMP)
#error "padcheck's flags have reached the project that uses it"
#endif

int main(int, char **argv) {
  pc_backend backend;
  pc_diag diag;
  if (pc_backend_open(argv[1], &backend, &diag) != PC_OK) {
    std::puts(diag.message);
    return 2;
  }
  std::puts(backend.device);
  pc_backend_close(&backend);
}
