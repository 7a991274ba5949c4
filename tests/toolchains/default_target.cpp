// error: -arch=native
#include <devarray/array.hpp>
