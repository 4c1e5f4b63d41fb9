# Builds the core natively with its tests, or as one of the two wasm modules.
# scripts/lib/cmake.mjs configures it; see docs/contributing.md.
cmake_minimum_required(VERSION 3.20)
project(scree LANGUAGES CXX)

option(SCREE_THREADS "Run steps on worker threads" ON)
option(SCREE_PROFILE "Keep function names in the wasm, for profilers" OFF)
option(SCREE_QUICK "Link without optimising: the same results and about the same speed, in a larger file" OFF)
set(SCREE_SANITIZE "" CACHE STRING "Native sanitizers: 'address' (with undefined), 'thread', or empty")
set(SCREE_HEADERS "" CACHE PATH "A folder that holds doctest/; empty downloads it")
set(SCREE_FOLDERS "" CACHE STRING "The folders of src/ to build; empty means all")
set(SCREE_TESTS "" CACHE STRING "The test files to build; empty means all of tests/core")

# In wasm these files and folders, which no step or query spends its time in, are optimised for size.
set(cold_paths
  bindings
  src/convex/hull_builder.cpp
  src/convex/pen.cpp
  src/convex/polytope.cpp
  src/convex/rounded_box.cpp
  src/core
  src/dynamics/bodies.cpp
  src/dynamics/exclusions.cpp
  src/dynamics/heights.cpp
  src/dynamics/joint_frames.cpp
  src/dynamics/joints.cpp
  src/dynamics/mass.cpp
  src/dynamics/shapes.cpp
  src/mesh/height_edits.cpp
  src/mesh/surface_bytes.cpp
  src/persist
  src/query/ignored.cpp
  src/query/touching.cpp
  src/scene/debug_lines.cpp
  src/scene/joint_lines.cpp
  src/scene/scene.cpp
  src/scene/spare_memory.cpp
  src/shapes/nearest_voxel.cpp
  src/vehicle/vehicle.cpp
  src/solver/joints/bounded_rows.cpp
  src/solver/joints/six_axis_setup.cpp
  src/voxels/block_types.cpp
  src/voxels/chunk.cpp
  src/voxels/chunk_table.cpp
  src/voxels/edits.cpp
  src/voxels/emptied.cpp
  src/voxels/grid.cpp
  src/voxels/grid_body.cpp
  src/voxels/grid_bytes.cpp
  src/voxels/hash.cpp
  src/world
  src/world/fields
)

set(CMAKE_CXX_STANDARD 20)
set(CMAKE_CXX_STANDARD_REQUIRED ON)
set(CMAKE_CXX_EXTENSIONS OFF)
set(CMAKE_CXX_SCAN_FOR_MODULES OFF)
set(CMAKE_EXPORT_COMPILE_COMMANDS ON)

set(core_patterns src/*.cpp)
if(SCREE_FOLDERS)
  list(TRANSFORM SCREE_FOLDERS REPLACE "(.+)" "src/\\1/*.cpp" OUTPUT_VARIABLE core_patterns)
endif()
file(GLOB_RECURSE core_sources CONFIGURE_DEPENDS ${core_patterns})

# Contraction into fused multiply-adds would make results differ between machines.
# The solver lays its structs over arrays of SIMD vectors, which strict aliasing forbids.
add_compile_options(-Wall -Wextra -Werror=switch -ffp-contract=off -fno-math-errno -fno-strict-aliasing)
add_compile_definitions(SCREE_THREADS=$<BOOL:${SCREE_THREADS}>)
include_directories(src)

if(EMSCRIPTEN)
  include(scripts/cmake/wasm.cmake)
else()
  include(scripts/cmake/headers.cmake)
  include(scripts/cmake/native.cmake)
endif()
