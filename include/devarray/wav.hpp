// Sound in WAV files, through libsndfile.
#pragma once

#include <devarray/array.hpp>
#include <devarray/io/wav/functions.hpp>
