# regaudit_keep(<target> [NAME <glob>...] [EXPECT_FILE <file>] [BASELINE <file>])
#
# Replaces a static library by its stand-in each time that it is built. The stand-in is one archive
# with an anchor, and the option that asks for that travels with the target, into its export too.

function(regaudit_keep target)
  if(target STREQUAL "TARGET" AND NOT TARGET TARGET)
    list(POP_FRONT ARGN target)
  endif()
  cmake_parse_arguments(arg "" "EXPECT_FILE;BASELINE" "NAME" ${ARGN})
  if(DEFINED arg_UNPARSED_ARGUMENTS)
    message(FATAL_ERROR "regaudit_keep: unknown arguments: ${arg_UNPARSED_ARGUMENTS}")
  endif()
  _regaudit_check_keepable("${target}" is_static)
  if(NOT is_static)
    return()
  endif()
  string(MAKE_C_IDENTIFIER "regaudit_keep_${PROJECT_NAME}_${target}" anchor)
  list(TRANSFORM arg_NAME PREPEND --name= OUTPUT_VARIABLE options)
  set(hashes)
  _regaudit_keep_file("${target}" --expect-file "${arg_EXPECT_FILE}")
  _regaudit_keep_file("${target}" --baseline "${arg_BASELINE}")
  set(archive "$<TARGET_FILE:${target}>")
  add_custom_command(TARGET "${target}" POST_BUILD VERBATIM
    COMMAND "${CMAKE_COMMAND}" -E rename "${archive}" "${archive}.plain"
    COMMAND "${REGAUDIT_PROGRAM}" keep --anchor ${anchor} ${options} "${archive}.plain" -o "${archive}"
    COMMAND "${CMAKE_COMMAND}" -E rm "${archive}.plain"
    COMMAND "${CMAKE_COMMAND}" -E true ${hashes})
  _regaudit_ask_for_anchor("${target}" ${anchor})
endfunction()

# A shared library holds all of its objects anyway, so BUILD_SHARED_LIBS needs no condition.
function(_regaudit_check_keepable target is_static)
  if(TARGET "${target}")
    get_target_property(type "${target}" TYPE)
    get_target_property(imported "${target}" IMPORTED)
  endif()
  if(NOT TARGET "${target}" OR imported OR NOT type MATCHES "^(STATIC|SHARED)_LIBRARY$")
    message(FATAL_ERROR "regaudit_keep: '${target}' is not a library that this project builds")
  endif()
  string(COMPARE EQUAL "${type}" STATIC_LIBRARY result)
  set(${is_static} ${result} PARENT_SCOPE)
endfunction()

# Adds to the caller's `options` and `hashes`. Ninja ignores the LINK_DEPENDS of a static library,
# but builds it again when its command changes.
function(_regaudit_keep_file target option file)
  if(NOT file STREQUAL "")
    cmake_path(ABSOLUTE_PATH file)
    file(SHA1 "${file}" hash)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS "${file}")
    set_property(TARGET "${target}" APPEND PROPERTY LINK_DEPENDS "${file}")
    set(options ${options} "${option}=${file}" PARENT_SCOPE)
    set(hashes ${hashes} ${hash} PARENT_SCOPE)
  endif()
endfunction()

function(_regaudit_ask_for_anchor target symbol)
  if(APPLE OR (WIN32 AND CMAKE_SIZEOF_VOID_P EQUAL 4))
    string(PREPEND symbol _)
  endif()
  if(MSVC OR CMAKE_C_SIMULATE_ID STREQUAL "MSVC" OR CMAKE_CXX_SIMULATE_ID STREQUAL "MSVC")
    target_link_options("${target}" INTERFACE "LINKER:/INCLUDE:${symbol}")
  else()
    target_link_options("${target}" INTERFACE "LINKER:-u,${symbol}")
  endif()
endfunction()
