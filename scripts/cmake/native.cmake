# The core as a native library, and its doctest suite. Assertions stay on.
if(CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  add_compile_options(-msse4.1)
endif()

if(SCREE_SANITIZE STREQUAL "address")
  set(sanitizers -fsanitize=address,undefined,float-cast-overflow -fno-sanitize-recover=all)
elseif(SCREE_SANITIZE STREQUAL "thread")
  set(sanitizers -fsanitize=thread)
elseif(SCREE_SANITIZE)
  message(FATAL_ERROR "SCREE_SANITIZE is '${SCREE_SANITIZE}'; it must be 'address', 'thread' or empty")
endif()
# GCC sees SIMD lanes that a kernel leaves unused as uninitialised. Four doubles in lanes are never passed in a call.
add_compile_options($<$<CXX_COMPILER_ID:GNU>:-Wno-maybe-uninitialized> -Wno-psabi)
add_compile_options(-g1 ${sanitizers})
add_link_options(${sanitizers})

find_package(Threads REQUIRED)

add_library(scree_core STATIC ${core_sources})
target_compile_options(scree_core PRIVATE $<IF:$<BOOL:${SCREE_SANITIZE}>,-O1,-O2> -fno-exceptions -fno-rtti)
target_link_libraries(scree_core PUBLIC Threads::Threads)

if(SCREE_TESTS)
  set(test_sources tests/core/main.cpp ${SCREE_TESTS})
else()
  file(GLOB_RECURSE test_sources CONFIGURE_DEPENDS tests/core/*.cpp)
endif()
add_executable(scree_tests ${test_sources})
target_include_directories(scree_tests PRIVATE tests/core)
target_compile_definitions(scree_tests PRIVATE DOCTEST_CONFIG_SUPER_FAST_ASSERTS)
target_compile_options(scree_tests PRIVATE -O1)
set_source_files_properties(tests/core/main.cpp PROPERTIES COMPILE_OPTIONS -O0)
target_link_libraries(scree_tests PRIVATE scree_core)

# For scripts/layout.mjs.
add_executable(print_layout EXCLUDE_FROM_ALL bindings/layout/print.cpp)
target_compile_options(print_layout PRIVATE -Wno-invalid-offsetof)

# Plays a recording of the wasm's calls on the native core. See tests/replay.
file(GLOB portable_bindings CONFIGURE_DEPENDS bindings/*.cpp)
list(FILTER portable_bindings EXCLUDE REGEX "/(copies|embind|workers)\\.cpp$")
add_executable(replay EXCLUDE_FROM_ALL tests/replay/main.cpp ${portable_bindings})
target_include_directories(replay PRIVATE bindings)
target_compile_options(replay PRIVATE -O1)
target_link_libraries(replay PRIVATE scree_core)

enable_testing()
add_test(NAME core COMMAND scree_tests --test-suite-exclude=long)
