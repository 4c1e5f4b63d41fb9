# Puts doctest, and nothing else, on the include path.
if(SCREE_HEADERS)
  # That folder also holds the headers of another compiler's standard library.
  file(MAKE_DIRECTORY ${CMAKE_BINARY_DIR}/include)
  file(CREATE_LINK ${SCREE_HEADERS}/doctest ${CMAKE_BINARY_DIR}/include/doctest SYMBOLIC)
  include_directories(SYSTEM ${CMAKE_BINARY_DIR}/include)
else()
  include(FetchContent)
  # It is used as a header only: a SOURCE_SUBDIR that does not exist keeps its own build out.
  FetchContent_Declare(doctest
    GIT_REPOSITORY https://github.com/doctest/doctest.git GIT_TAG v2.5.2 GIT_SHALLOW ON SOURCE_SUBDIR none)
  FetchContent_MakeAvailable(doctest)
  include_directories(SYSTEM ${doctest_SOURCE_DIR})
endif()
