# Rules that run BAKE_PROGRAM, and run it again when any file that it read has changed.

# Adds the rule for `bake COMMAND`, and sets `output` in the caller to the file that it makes.
function(_bake_add_rule name command extension)
  cmake_parse_arguments(PARSE_ARGV 3 arg "" "SCENE;OUTPUT" "OPTIONS;DEPENDS")
  if(NOT DEFINED arg_SCENE OR DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "expected NAME SCENE file [OUTPUT file] [OPTIONS option...] [DEPENDS target...]")
  endif()
  if(NOT BAKE_PROGRAM)
    message(FATAL_ERROR "set BAKE_PROGRAM to a bake that runs on this machine")
  endif()
  if(NOT DEFINED arg_OUTPUT)
    set(arg_OUTPUT ${name}.${extension})
  endif()
  cmake_path(ABSOLUTE_PATH arg_SCENE NORMALIZE OUTPUT_VARIABLE scene)
  cmake_path(ABSOLUTE_PATH arg_OUTPUT BASE_DIRECTORY "${CMAKE_CURRENT_BINARY_DIR}" NORMALIZE OUTPUT_VARIABLE output)
  cmake_path(GET output PARENT_PATH folder)

  set(tool cmake-ninja)
  set(forget_inputs "")
  if(CMAKE_GENERATOR MATCHES "Makefiles")
    set(tool cmake-make)
    # CMake 3.25 only ever adds to this list, so a file that is gone would bake the scene on every run.
    set(forget_inputs COMMAND "${CMAKE_COMMAND}" -E rm -f CMakeFiles/${name}.dir/compiler_depend.internal)
  endif()
  # The scene is not under DEPENDS, where some names break the build: the depfile lists it.
  add_custom_command(OUTPUT "${output}"
    COMMAND "${CMAKE_COMMAND}" -E make_directory "${folder}"
    COMMAND "${BAKE_PROGRAM}" ${command} -j1 "${scene}" -o "${output}"
      --depfile "${output}.d" --build-tool ${tool} ${arg_OPTIONS}
    ${forget_inputs}
    DEPENDS "${BAKE_PROGRAM}" ${arg_DEPENDS}
    DEPFILE "${output}.d"
    VERBATIM)
  set(output "${output}" PARENT_SCOPE)
endfunction()

function(bake_add_scene name)
  _bake_add_rule(${name} "" bin ${ARGN})
  add_custom_target(${name} ALL DEPENDS "${output}")
endfunction()

function(bake_add_header name)
  _bake_add_rule(${name} header h ${ARGN})
  cmake_path(GET output PARENT_PATH folder)
  add_library(${name} INTERFACE "${output}")
  target_include_directories(${name} INTERFACE "${folder}")
endfunction()
