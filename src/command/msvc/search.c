// The folders that an MSVC-style linker searches, and the search itself.
#include "command/msvc/search.h"

#include "base/file.h"
#include "base/path.h"

#include <ctype.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

const char *msvc_library_name(Arena *arena, const char *name) {
  return strchr(path_base(name), '.') ? name : str_format(arena, "%s.lib", name);
}

static const char *in_folder(Arena *arena, const char *folder, const char *name) {
  return *folder ? path_join(arena, folder, name) : name;
}

static const char *spelled_in(Arena *arena, const char *folder, const char *name) {
  if (access(in_folder(arena, folder, name), F_OK) == 0)
    return name;
  const Strings names = file_names_in(arena, *folder ? folder : ".");
  VEC_EACH (known, &names)
    if (strcasecmp(*known, name) == 0)
      return *known;
  return NULL;
}

static const char *find_in_any_case(Arena *arena, const char *path) {
  const Strings parts = str_split(arena, path, '/');
  const char *found = path[0] == '/' ? "/" : "";
  VEC_EACH (part, &parts) {
    const char *name = **part ? spelled_in(arena, found, *part) : "";
    if (!name)
      return NULL;
    found = *name ? in_folder(arena, found, name) : found;
  }
  return found;
}

static const char *with_slashes(Arena *arena, const char *path) {
  char *copy = str_copy(arena, path);
  for (char *at = strchr(copy, '\\'); at; at = strchr(at, '\\'))
    *at = '/';
  return copy;
}

// link.exe sees files as Windows does, wherever it runs; lld-link takes names as they are.
static const char *find_in(Arena *arena, const Command *command, const char *folder,
                           const char *name) {
  const bool loose = !str_equal(command->linker.name, "lld-link");
  const char *path = in_folder(arena, folder, name);
  if (loose && !file_is_regular(path))
    path = find_in_any_case(arena, with_slashes(arena, path));
  return path && file_is_regular(path) ? path : NULL;
}

const char *msvc_find_file(Arena *arena, const Command *command, const char *name) {
  const char *object = strchr(name, '.') ? NULL : str_format(arena, "%s.obj", name);
  for (size_t i = 0; i <= command->library_folders.count; i++) {
    const char *folder = i ? command->library_folders.items[i - 1] : "";
    const char *path = find_in(arena, command, folder, name);
    if (!path && object)
      path = find_in(arena, command, folder, object);
    if (path)
      return path;
  }
  return NULL;
}

void msvc_add_environment_folders(Arena *arena, Command *command) {
  const char *variable = getenv("LIB");
  const Strings folders = str_split(arena, variable ? variable : "", ';');
  VEC_EACH (folder, &folders)
    if (**folder)
      VEC_PUSH(arena, &command->library_folders, *folder);
}

static bool is_newer(const char *a, const char *b) {
  while (*a && *b) {
    char *rest_a = NULL;
    char *rest_b = NULL;
    const unsigned long number_a = strtoul(a, &rest_a, 10);
    const unsigned long number_b = strtoul(b, &rest_b, 10);
    if (number_a != number_b)
      return number_a > number_b;
    a = rest_a + (*rest_a != '\0');
    b = rest_b + (*rest_b != '\0');
  }
  return *a != '\0';
}

// The subfolder that `version` names, or else the one with the highest number.
static const char *versioned(Arena *arena, const char *folder, const char *version) {
  const Strings names = version ? (Strings){0} : file_names_in(arena, folder);
  VEC_EACH (name, &names)
    if (isdigit((unsigned char)**name) && (!version || is_newer(*name, version)))
      version = *name;
  return version ? path_join(arena, folder, version) : folder;
}

static void add_folder(Arena *arena, Command *command, const char *root, const char *middle,
                       const char *machine) {
  char *folder = str_format(arena, "%s/%s/%s", root, middle, machine);
  for (char *at = strrchr(folder, '/'); *at; at++)
    *at = (char)tolower((unsigned char)*at);
  VEC_PUSH(arena, &command->library_folders, folder);
}

void msvc_add_sdk_folders(Arena *arena, Command *command, const Sdk *sdk, const char *machine) {
  const char *tools = sdk->tools;
  const char *kit = sdk->kit;
  if (sdk->root) {
    tools = versioned(arena, path_join(arena, sdk->root, "VC/Tools/MSVC"), sdk->tools_version);
    kit = versioned(arena, path_join(arena, sdk->root, "Windows Kits"), NULL);
  }
  if (strcasecmp(machine, "amd64") == 0)
    machine = "x64";
  else if (strcasecmp(machine, "i386") == 0)
    machine = "x86";
  if (tools) {
    add_folder(arena, command, tools, "lib", machine);
    add_folder(arena, command, tools, "atlmfc/lib", machine);
  }
  if (kit) {
    const char *libraries = versioned(arena, path_join(arena, kit, "Lib"), sdk->kit_version);
    add_folder(arena, command, libraries, "ucrt", machine);
    add_folder(arena, command, libraries, "um", machine);
  }
}
