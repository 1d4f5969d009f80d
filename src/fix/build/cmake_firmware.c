#include "fix/build/cmake_firmware.h"

#include "base/path.h"

// ESP-IDF builds the component NAME into esp-idf/NAME/libNAME.a. NULL for any other file.
static const char *component_of(Arena *arena, const char *file) {
  const char *stem = library_stem(arena, file);
  return stem && str_ends_with(file, str_format(arena, "esp-idf/%s/lib%s.a", stem, stem)) ? stem
                                                                                          : NULL;
}

// Each of Zephyr's link stages is a target zephyr_pre0, zephyr_final or the like in zephyr/.
static bool is_zephyr(const Build *build) {
  return build_find_input(build, "zephyr/CMakeFiles/zephyr_") != NULL;
}

// The list of libraries that Zephyr links whole is closed once find_package(Zephyr) returns, but
// `app` is on it.
static void keep_in_zephyr(BuildEdit *edit) {
  const BuildTarget *owner = edit->owner;
  if (owner && !owner->prebuilt.entries) {
    edit_line(edit,
              "# in a Zephyr module, make %s with zephyr_library_named(), or add:", owner->name);
    edit_line(edit, "#   zephyr_append_cmake_library(%s)", owner->name);
    edit_line(edit, "# in the application's CMakeLists.txt, add:");
    edit_line(edit, "target_sources(app PRIVATE $<TARGET_OBJECTS:%s>)", owner->name);
    return;
  }
  const char *stem = library_stem(edit->arena, edit->file);
  edit_line(edit, "# in a Zephyr module's CMakeLists.txt, in place of what links %s now",
            path_base(edit->file));
  edit_line(edit, "zephyr_library_import(%s_whole \"%s\")", stem ? stem : "library",
            escape_with(edit->arena, path_real(edit->arena, edit->file), '\\', "\\\"$;"));
}

bool cmake_firmware_keep_archive(BuildEdit *edit) {
  const char *component = component_of(edit->arena, edit->file);
  if (component) {
    edit_line(edit, "# in the CMakeLists.txt of the component %s, after idf_component_register();",
              component);
    edit_line(edit, "# or add WHOLE_ARCHIVE to that call");
    edit_line(edit, "idf_component_set_property(${COMPONENT_NAME} WHOLE_ARCHIVE TRUE)");
  } else if (is_zephyr(edit->build)) {
    keep_in_zephyr(edit);
  }
  return edit->lines.count > 0;
}
