// Built with no optional library, no bounds checks and no sanitizer.
#define PART plain
#define OTHER_PART equipped
#include "part.hpp"
