# Puts GLM and doctest, and nothing else, on the include path.
if(SCREE_HEADERS)
  # That folder also holds the host's own headers, which must not reach a wasm build.
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/include)
  foreach(library glm doctest)
    file(CREATE_LINK ${SCREE_HEADERS}/${library} ${CMAKE_BINARY_DIR}/include/${library} SYMBOLIC)
  endforeach()
  include_directories(SYSTEM ${CMAKE_BINARY_DIR}/include)
else()
  include(FetchContent)
  # Both are used as headers only: a SOURCE_SUBDIR that does not exist keeps their own builds out.
  FetchContent_Declare(glm
    GIT_REPOSITORY https://github.com/g-truc/glm.git GIT_TAG 1.0.3 GIT_SHALLOW ON SOURCE_SUBDIR none)
  FetchContent_Declare(doctest
    GIT_REPOSITORY https://github.com/doctest/doctest.git GIT_TAG v2.5.2 GIT_SHALLOW ON SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(glm doctest)
  include_directories(SYSTEM ${glm_SOURCE_DIR} ${doctest_SOURCE_DIR})
endif()
