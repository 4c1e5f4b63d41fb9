# One wasm module and its glue: scree-threads or scree-single.
file(GLOB binding_sources CONFIGURE_DEPENDS bindings/*.cpp)
# Gzip finds repeats only within 32 KB, and a call to one of the first 128 functions is a byte shorter. This order was
# found by moving files at random, and keeping each move that made the download smaller. Files that it lacks come last.
# bindings/embind.cpp must be the first of its folder, or the linker takes Emscripten's own.
set(link_order ${CMAKE_CURRENT_LIST_DIR}/link-order.txt)
set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${link_order})
file(STRINGS ${link_order} sources)
list(TRANSFORM sources PREPEND ${PROJECT_SOURCE_DIR}/)
set(removed_sources ${sources})
list(REMOVE_ITEM removed_sources ${binding_sources} ${core_sources})
list(REMOVE_ITEM sources ${removed_sources})
list(APPEND sources ${binding_sources} ${core_sources})
list(REMOVE_DUPLICATES sources)
add_executable(scree ${sources})
target_compile_definitions(scree PRIVATE NDEBUG EMSCRIPTEN_HAS_UNBOUND_TYPE_NAMES=0)
target_compile_options(scree PRIVATE -Oz -fdeclspec -msimd128 -fno-exceptions -fno-rtti -fno-threadsafe-statics
  -fno-c++-static-destructors
  # Left to itself the compiler unrolls and vectorises much that gains nothing. Kernels ask for it where it pays.
  -fno-unroll-loops -fno-vectorize -fno-slp-vectorize
  # This pass would load a packed vector together with the integer behind it. As a float that is denormal, and
  # multiplying it takes an Intel processor over a hundred cycles.
  "SHELL:-mllvm -disable-vector-combine"
  # Removing partial redundancies copies code into branches, and the browser's compiler gains nothing by it.
  "SHELL:-mllvm -enable-pre=false" "SHELL:-mllvm -enable-load-pre=false")
# Keeping a value in a local, to load or compute it less often, takes more bytes than it saves.
set(cold_options -disable-machine-cse -disable-licm-promotion -replexitval=never -disable-machine-licm
  -licm-mssa-optimization-cap=0)
list(TRANSFORM cold_options PREPEND -mllvm=)
set_source_files_properties(${core_sources} ${binding_sources} PROPERTIES COMPILE_OPTIONS "${cold_options}")
set_source_files_properties(${hot_sources} PROPERTIES COMPILE_OPTIONS -O2)
# Without that macro, what is SCREE_SHARED is inlined.
set_source_files_properties(${warm_sources} PROPERTIES COMPILE_OPTIONS "-Os;-U__OPTIMIZE_SIZE__")
# Without the instructions for bulk memory, the compiler calls the quicker functions of bindings/copies.cpp.
set(copying_sources ${core_sources} ${binding_sources})
list(FILTER copying_sources EXCLUDE REGEX "/bindings/copies\\.cpp$")
set_source_files_properties(${copying_sources} PROPERTIES
  COMPILE_FLAGS "-Xclang -target-feature -Xclang -bulk-memory -Xclang -target-feature -Xclang -bulk-memory-opt")

set(library ${PROJECT_SOURCE_DIR}/bindings/library.js)
set(prelude ${PROJECT_SOURCE_DIR}/bindings/prelude.js)
set(repack ${PROJECT_SOURCE_DIR}/scripts/repack.mjs)
set(rewrites ${PROJECT_SOURCE_DIR}/scripts/lib/wasm-text.mjs)
set_target_properties(scree PROPERTIES LINK_DEPENDS "${library};${prelude};${repack};${rewrites}")
target_link_options(scree PRIVATE
  $<IF:$<BOOL:${SCREE_QUICK}>,-O1,-O2> -msimd128 -fno-exceptions -lembind --no-entry
  -sMODULARIZE -sEXPORT_ES6 -sENVIRONMENT=web,worker -sFILESYSTEM=0
  # No eval for a content security policy to block.
  -sDYNAMIC_EXECUTION=0
  # web/runtime loads the wasm and makes the memory; its memory.ts has the same two sizes.
  -sMINIMAL_RUNTIME -sINCOMING_MODULE_JS_API=wasm,wasmMemory
  -sIMPORTED_MEMORY -sALLOW_MEMORY_GROWTH -sINITIAL_MEMORY=2MB -sMAXIMUM_MEMORY=2GB
  # Binaryen optimises for size. A link at -Oz would also sort the functions by use, which parts those that are
  # alike. Large functions compress worse than the small ones that they are made of, and take longer to tier up.
  # Runs of zeros in the data compress better than the code that would leave them out.
  # Common subexpressions are left to the browser's compiler. --traps-never-happen would delete every `prefetch`.
  $<$<NOT:$<BOOL:${SCREE_QUICK}>>:-sBINARYEN_EXTRA_PASSES=--skip-pass=memory-packing,--skip-pass=local-cse,--one-caller-inline-max-function-size=150,-Oz,-Oz>
  -sMALLOC=emmalloc -sSTACK_SIZE=256KB
  --js-library=${library} --pre-js=${prelude}
)

if(SCREE_PROFILE OR SCREE_QUICK)
  target_link_options(scree PRIVATE --profiling-funcs)
endif()

if(NOT SCREE_QUICK)
  add_custom_command(TARGET scree POST_BUILD COMMAND ${SCREE_NODE} ${repack}
    ${PROJECT_BINARY_DIR}/$<TARGET_FILE_BASE_NAME:scree>.wasm $<$<BOOL:${SCREE_PROFILE}>:--debuginfo>
    VERBATIM COMMAND_EXPAND_LISTS)
endif()

if(SCREE_THREADS)
  set_target_properties(scree PROPERTIES OUTPUT_NAME scree-threads)
  target_compile_options(scree PRIVATE -pthread)
  target_link_options(scree PRIVATE -pthread -Wno-pthreads-mem-growth -sDEFAULT_PTHREAD_STACK_SIZE=256KB
    # What web/runtime/worker.ts calls; exports.js keeps their names. The last is never called: it keeps
    # the constructor in its file, which makes the caller's thread a pthread.
    -lexports.js
    -sEXPORTED_FUNCTIONS=__emscripten_stack_restore,__emscripten_thread_init,__emscripten_tls_init,_emscripten_main_runtime_thread_id
    # See bindings/workers.cpp.
    -Wl,--wrap=_emscripten_thread_mailbox_init,--wrap=__wait,--wrap=emscripten_futex_wait,--wrap=emscripten_futex_wake
  )
else()
  set_target_properties(scree PROPERTIES OUTPUT_NAME scree-single)
endif()
