# LOAD and LOAD_GLOBAL of regaudit_audit(). A module is often linked against its host, and so does
# not exist while the host is linked. The audit is therefore a step of its own, after both.

# The order of the dlopen calls matters, and cmake_parse_arguments() loses it between keywords.
function(_regaudit_remember_modules target)
  set(option)
  foreach(word IN LISTS ARGN)
    if(word MATCHES "^(EXPECT|EXPECT_FILE|FAIL_ON|BASELINE|OPTIONS)$")
      set(option)
    elseif(word STREQUAL "LOAD")
      set(option --load)
    elseif(word STREQUAL "LOAD_GLOBAL")
      set(option --load-global)
    elseif(option)
      # It may name a target that is defined later, so what it is gets settled at the end.
      cmake_path(ABSOLUTE_PATH word OUTPUT_VARIABLE file)
      set_property(TARGET "${target}" APPEND PROPERTY _REGAUDIT_MODULES ${option} "${word}" "${file}")
    endif()
  endforeach()
endfunction()

function(_regaudit_add_module_step target owners)
  _regaudit_options("${target}" "${owners}" options)
  get_property(modules TARGET "${target}" PROPERTY _REGAUDIT_MODULES)
  get_property(inputs TARGET "${target}" PROPERTY LINK_DEPENDS)
  while(modules)
    list(POP_FRONT modules option word file)
    if(TARGET "${word}")
      set(file "$<TARGET_FILE:${word}>")
    elseif(word MATCHES "^\\$<")
      set(file "${word}")
    endif()
    list(APPEND options "${option}=${file}")
    list(APPEND inputs "${file}")
  endwhile()
  set(passed "${CMAKE_BINARY_DIR}/CMakeFiles/${target}-$<CONFIG>.regaudit")
  add_custom_command(
    OUTPUT "${passed}"
    COMMAND "${REGAUDIT_PROGRAM}" check --from-build ${options} "$<TARGET_FILE:${target}>"
    COMMAND "${CMAKE_COMMAND}" -E touch "${passed}"
    DEPENDS "${target}" ${inputs}
    COMMENT "Auditing ${target} with its modules"
    VERBATIM)
  add_custom_target("${target}_regaudit" ALL DEPENDS "${passed}")
endfunction()
