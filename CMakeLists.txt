# Builds the core natively with its tests, or as one of the two wasm modules.
# scripts/lib/cmake.mjs configures it; see docs/contributing.md.
cmake_minimum_required(VERSION 3.20)
project(scree LANGUAGES CXX)

option(SCREE_THREADS "Run steps on worker threads" ON)
option(SCREE_PROFILE "Keep function names in the wasm, for profilers" OFF)
set(SCREE_SANITIZE "" CACHE STRING "Native sanitizers: 'address' (with undefined), 'thread', or empty")
set(SCREE_HEADERS "" CACHE PATH "A folder that holds glm/ and doctest/; empty downloads both")
set(SCREE_FOLDERS "" CACHE STRING "The folders of src/ to build; empty means all")
set(SCREE_TESTS "" CACHE STRING "The test files to build; empty means all of tests/core")

# Files and folders that a step or a query spends its time in. In wasm they are optimised
# for speed, and all the rest for size.
set(hot_paths
  bindings/characters.cpp
  bindings/queries.cpp
  src/broadphase
  src/collision
  src/dynamics/contacts.cpp
  src/dynamics/pair_search.cpp
  src/dynamics/triggers.cpp
  src/scene/poses.cpp
  src/geometry/cast.cpp
  src/geometry/distance.cpp
  src/geometry/ray.cpp
  src/query/traversal.cpp
  src/solver
  src/tasks
  src/voxels/boxes.cpp
  src/voxels/points.cpp
  src/voxels/ray.cpp
)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

include(scripts/cmake/headers.cmake)

set(core_patterns src/*.cpp)
if(SCREE_FOLDERS)
  list(TRANSFORM SCREE_FOLDERS REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE core_patterns)
endif()
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_patterns})

# Contraction into fused multiply-adds would make results differ between machines.
add_compile_options(-Wall -Wextra -ffp-contract=off -fno-math-errno)
add_compile_definitions(SCREE_THREADS=$<BOOL:${SCREE_THREADS}>)
include_directories(src)

if(EMSCRIPTEN)
  include(scripts/cmake/wasm.cmake)
else()
  include(scripts/cmake/native.cmake)
endif()
