# Writes the owners file, which lets a finding name the target that made a library.

function(_regaudit_targets_below folder result)
  get_property(targets DIRECTORY "${folder}" PROPERTY BUILDSYSTEM_TARGETS)
  get_property(children DIRECTORY "${folder}" PROPERTY SUBDIRECTORIES)
  foreach(child IN LISTS children)
    _regaudit_targets_below("${child}" below)
    list(APPEND targets ${below})
  endforeach()
  set(${result} "${targets}" PARENT_SCOPE)
endfunction()

function(_regaudit_json_string text result)
  string(REGEX REPLACE "([\\\"])" "\\\\\\1" text "${text}")
  set(${result} "\"${text}\"" PARENT_SCOPE)
endfunction()

function(_regaudit_append property entry)
  set_property(GLOBAL APPEND_STRING PROPERTY ${property} ",\n    ${entry}")
endfunction()

function(_regaudit_list_imported_target target)
  get_property(configurations TARGET "${target}" PROPERTY IMPORTED_CONFIGURATIONS)
  list(TRANSFORM configurations TOUPPER)
  list(TRANSFORM configurations PREPEND IMPORTED_LOCATION_)
  foreach(property IMPORTED_LOCATION ${configurations})
    get_property(location TARGET "${target}" PROPERTY ${property})
    if(location)
      _regaudit_json_string("${location}" path)
      _regaudit_append(_REGAUDIT_FILES "${path}: \"${target}\"")
    endif()
  endforeach()
endfunction()

# Lists the imported libraries of the current folder and of those above it.
function(_regaudit_list_imported)
  set(folder "${CMAKE_CURRENT_SOURCE_DIR}")
  while(folder)
    get_property(targets DIRECTORY "${folder}" PROPERTY IMPORTED_TARGETS)
    foreach(target IN LISTS targets)
      if(TARGET "${target}")
        _regaudit_list_imported_target("${target}")
      endif()
    endforeach()
    get_property(folder DIRECTORY "${folder}" PROPERTY PARENT_DIRECTORY)
  endwhile()
endfunction()

function(_regaudit_list_built_target target file_expression)
  get_target_property(type "${target}" TYPE)
  if(type MATCHES "^(EXECUTABLE|(STATIC|SHARED|MODULE)_LIBRARY)$")
    get_target_property(folder "${target}" SOURCE_DIR)
    cmake_path(APPEND folder CMakeLists.txt OUTPUT_VARIABLE script)
    cmake_path(RELATIVE_PATH script BASE_DIRECTORY "${CMAKE_SOURCE_DIR}")
    _regaudit_json_string("${script}" script)
    _regaudit_append(_REGAUDIT_FILES "\"$<${file_expression}:${target}>\": \"${target}\"")
    _regaudit_append(_REGAUDIT_TARGETS "\"${target}\": {\"defined_in\": ${script}}")
  endif()
endfunction()

function(_regaudit_entries property result)
  get_property(entries GLOBAL PROPERTY ${property})
  string(REGEX REPLACE "^," "" entries "${entries}")
  set(${result} "{${entries}\n  }" PARENT_SCOPE)
endfunction()

function(_regaudit_write_owners file targets)
  # A launcher cannot vary by configuration. Where there are several, one file serves them all by
  # leaving out the folders.
  get_property(several GLOBAL PROPERTY GENERATOR_IS_MULTI_CONFIG)
  set(file_expression TARGET_FILE)
  set(condition 1)
  if(several)
    list(GET CMAKE_CONFIGURATION_TYPES 0 first)
    set(file_expression TARGET_FILE_NAME)
    set(condition "$<CONFIG:${first}>")
  endif()
  _regaudit_list_imported()
  foreach(target IN LISTS targets)
    _regaudit_list_built_target("${target}" ${file_expression})
  endforeach()
  _regaudit_entries(_REGAUDIT_FILES files)
  _regaudit_entries(_REGAUDIT_TARGETS facts)
  file(GENERATE OUTPUT "${file}" CONTENT "{
  \"schema\": 1,
  \"build_system\": \"cmake\",
  \"files\": ${files},
  \"targets\": ${facts}
}
" CONDITION "${condition}")
endfunction()
