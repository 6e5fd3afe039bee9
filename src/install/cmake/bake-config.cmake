# find_package(bake). bake-build(7) describes the targets and the functions.
if(CMAKE_VERSION VERSION_LESS 3.21)
  set(bake_FOUND FALSE)
  set(bake_NOT_FOUND_MESSAGE "bake needs CMake 3.21, in which the generators read depfiles")
  return()
endif()
cmake_policy(PUSH)
cmake_policy(VERSION 3.21)

# The paths start from this file, so that an installation can be moved.
function(_bake_import_targets)
  get_filename_component(lib "${CMAKE_CURRENT_FUNCTION_LIST_DIR}/../.." REALPATH)
  get_filename_component(bin "${lib}/@BINDIR@" ABSOLUTE)
  get_filename_component(include "${lib}/@INCLUDEDIR@" ABSOLUTE)

  # A game takes in only the archive's first member, which needs no other library.
  add_library(bake::reader STATIC IMPORTED)
  set_target_properties(bake::reader PROPERTIES IMPORTED_LOCATION "${lib}/libbake.a")

  if(bake_USE_STATIC_LIBS)
    add_library(bake::bake STATIC IMPORTED)
    set_target_properties(bake::bake PROPERTIES IMPORTED_LOCATION "${lib}/libbake.a")
    if(NOT WIN32) # whose archive holds its libraries
      target_link_libraries(bake::bake INTERFACE @LIB_LIBS@)
    endif()
  elseif(WIN32)
    add_library(bake::bake SHARED IMPORTED)
    set_target_properties(bake::bake PROPERTIES
      IMPORTED_LOCATION "${bin}/libbake.dll" IMPORTED_IMPLIB "${lib}/libbake.dll.a")
  else()
    add_library(bake::bake SHARED IMPORTED)
    set_target_properties(bake::bake PROPERTIES
      IMPORTED_LOCATION "${lib}/@SONAME@" IMPORTED_SONAME @SONAME@)
  endif()

  add_library(bake::plugin INTERFACE IMPORTED)
  if(WIN32)
    target_link_libraries(bake::plugin INTERFACE "${lib}/libbake-plugin.a")
  endif()

  set_target_properties(bake::reader bake::bake bake::plugin PROPERTIES
    INTERFACE_INCLUDE_DIRECTORIES "${include}")

  # Scenes are baked on the machine that builds, which cannot run another system's program.
  if(CMAKE_CROSSCOMPILING)
    find_program(BAKE_PROGRAM @PROGRAM@ NO_CMAKE_PATH NO_CMAKE_FIND_ROOT_PATH)
  else()
    find_program(BAKE_PROGRAM @PROGRAM@ PATHS "${bin}" NO_DEFAULT_PATH)
  endif()
endfunction()

if(NOT TARGET bake::reader)
  _bake_import_targets()
endif()
include("${CMAKE_CURRENT_LIST_DIR}/bake-functions.cmake")
cmake_policy(POP)
