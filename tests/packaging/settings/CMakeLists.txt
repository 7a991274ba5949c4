# A user's project with settings of its own, whose libraries use devarray in a subdirectory.
cmake_minimum_required(VERSION 3.22)
project(settings LANGUAGES CXX)

set(CMAKE_CXX_VISIBILITY_PRESET hidden)
set(CMAKE_VISIBILITY_INLINES_HIDDEN ON)
string(APPEND CMAKE_CXX_FLAGS " -D FROM_FLAGS=1,2 -fsanitize=shift,bounds")
string(APPEND CMAKE_CXX_FLAGS_DEBUG " -DFROM_DEBUG_FLAGS")
add_compile_options(-Wall -Wextra -Wpedantic -Werror)
add_library(warnings INTERFACE)
target_compile_options(warnings INTERFACE $<$<CXX_COMPILER_ID:GNU,Clang>:-Wold-style-cast;-Werror=shadow>)

add_subdirectory("${FROM}" devarray)
add_subdirectory(parts)

add_executable(app main.cpp)
target_link_libraries(app PRIVATE exported archived plain)
