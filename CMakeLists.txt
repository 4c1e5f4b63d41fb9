# Builds the core natively with its tests, or as one of the two wasm modules.
# scripts/lib/cmake.mjs configures it; see docs/contributing.md.
cmake_minimum_required(VERSION 3.20)
project(scree LANGUAGES CXX)

option(SCREE_THREADS "Run steps on worker threads" ON)
option(SCREE_PROFILE "Keep function names in the wasm, for profilers" OFF)
option(SCREE_QUICK "Link without optimising: the same results and about the same speed, in a larger file" OFF)
set(SCREE_NODE node CACHE STRING "The Node that runs scripts/repack.mjs after a wasm link")
set(SCREE_SANITIZE "" CACHE STRING "Native sanitizers: 'address' (with undefined), 'thread', or empty")
set(SCREE_HEADERS "" CACHE PATH "A folder that holds doctest/; empty downloads it")
set(SCREE_FOLDERS "" CACHE STRING "The folders of src/ to build; empty means all")
set(SCREE_TESTS "" CACHE STRING "The test files to build; empty means all of tests/core")

# In wasm, code is optimised for size, but for the files that a profile of the benchmark shows a step or a
# query to spend its time in.
set(hot_sources
  src/broadphase/pair_set.cpp
  src/broadphase/tree_cast.cpp
  src/broadphase/tree_overlap.cpp
  src/character/obstacle.cpp
  src/collision/general.cpp
  src/collision/surface_contact.cpp
  src/convex/climb.cpp
  src/convex/core.cpp
  src/convex/frustum.cpp
  src/convex/gjk.cpp
  src/convex/polytope.cpp
  src/convex/ray.cpp
  src/convex/triangle_gap.cpp
  src/dynamics/body_motion.cpp
  src/dynamics/contacts.cpp
  src/dynamics/pair_search.cpp
  src/math/box_tree.cpp
  src/mesh/leaf_reader.cpp
  src/mesh/surface.cpp
  src/mesh/walk.cpp
  src/query/traversal.cpp
  src/scene/poses.cpp
  src/shapes/composite_rays.cpp
  src/solver/joints/cone_rows.cpp
  src/solver/joints/joint_batch.cpp
  src/solver/joints/joint_records.cpp
  src/solver/joints/point_kernel.cpp
  src/solver/wheels/wheel_kernel.cpp
  src/vehicle/wheel_contacts.cpp
  src/vehicle/wheel_on_triangles.cpp
  src/voxels/lookup.cpp
  src/voxels/ray.cpp
)
# These are about as fast with only their vector operations inlined, and smaller.
set(warm_sources
  src/character/surroundings.cpp
  src/collision/box.cpp
  src/collision/box_box.cpp
  src/collision/convex.cpp
  src/collision/flat_contact.cpp
  src/collision/grid_contact.cpp
  src/collision/patch_set.cpp
  src/collision/rounded_contact.cpp
  src/collision/voxel_contact.cpp
  src/collision/voxel_solid.cpp
  src/convex/convex.cpp
  src/convex/distance.cpp
  src/convex/hull.cpp
  src/solver/batching.cpp
  src/solver/bodies/integrate.cpp
  src/solver/bodies/load_bodies.cpp
  src/solver/bodies/store_bodies.cpp
  src/solver/constraints.cpp
  src/solver/contacts/prepare_contacts.cpp
  src/solver/contacts/store_contacts.cpp
  src/solver/groups.cpp
  src/solver/joints/joint_inertia.cpp
  src/solver/kernels.cpp
  src/solver/strain.cpp
  src/solver/wrench.cpp
  src/vehicle/wheel_cast.cpp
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
