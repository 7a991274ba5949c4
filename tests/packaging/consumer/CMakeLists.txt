# A user's project that enables only C++. WAY says how it gets devarray, and FROM from where.
cmake_minimum_required(VERSION 3.22)
project(consumer LANGUAGES CXX)
enable_testing()

if(WAY STREQUAL "find_package")
  find_package(devarray ${VERSION} REQUIRED PATHS "${FROM}" NO_DEFAULT_PATH)
elseif(WAY STREQUAL "add_subdirectory")
  set(CMAKE_CXX_STANDARD 20)  # The other ways leave the standard to devarray.
  set(CMAKE_CXX_STANDARD_REQUIRED ON)
  add_subdirectory("${FROM}" devarray)
else()
  include(FetchContent)
  FetchContent_Declare(devarray GIT_REPOSITORY "${FROM}" GIT_TAG main)
  FetchContent_MakeAvailable(devarray)
endif()

add_executable(app main.cpp)
devarray_target(app ${PRECOMPILED})
if(TARGET devarray_host)  # The optimiser would only make the trial longer.
  target_compile_options(devarray_host PRIVATE -O0)
endif()

# The plain form of this command must still work, and a library that nothing calls must stay linked.
target_link_libraries(app resolv)
target_link_options(app PRIVATE LINKER:--no-as-needed)
