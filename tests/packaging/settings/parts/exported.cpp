// A shared library that exports one function, and compiles only with its project's settings.
#include <devarray/core/config.hpp>

#if !defined(FROM_DEBUG_FLAGS) || !defined(FROM_TARGET) || !defined(FROM_SOURCE) || \
    !defined(_OPENMP)
#error "a setting was lost"
#endif

DEVARRAY_FN int private_function(int index) {
  const int values[] = {FROM_FLAGS};
  return values[index] << index;
}

struct __attribute__((visibility("default"))) public_class {
  static int private_inline() { return private_function(1); }
};

__attribute__((visibility("default"))) int public_function() {
  return public_class::private_inline();
}
