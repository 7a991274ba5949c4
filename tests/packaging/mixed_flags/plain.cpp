// Built with no threads, optional library, bounds checks or sanitizer.
#define PART plain
#define OTHER_PART equipped
#include "part.hpp"
