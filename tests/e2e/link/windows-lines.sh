#!/bin/bash
# However an MSVC-style line names a library, the loss is found and the fix links.
# shellcheck source=tests/lib/windows.sh
source "$(dirname "$0")/../../lib/windows.sh"
needs x86_64-w64-mingw32-dlltool

unit alpha 'PLUGIN(alpha)'
unit wants '#pragma comment(lib, "plugins")'
mkdir lib
llvm-lib /out:lib/plugins.lib alpha.obj
line=(lld-link-19 /entry:main /subsystem:console /out:app.exe main.obj registry.obj)
lost='[["dropped-member","plugin-alpha"]]'

export LIB='nowhere;lib'
audit -- "${line[@]}" plugins.lib
loud_are "$lost"
fix_gives alpha 'registry.obj /WHOLEARCHIVE:plugins.lib'

audit -- "${line[@]}" -DefaultLib:plugins
loud_are "$lost"
fix_gives alpha '-DefaultLib:plugins /WHOLEARCHIVE:plugins.lib'

audit -- "${line[@]}" wants.obj
loud_are "$lost"
fix_gives alpha 'wants.obj /WHOLEARCHIVE:plugins.lib'

audit -- "${line[@]}" wants.obj /NODEFAULTLIB:PLUGINS.LIB
loud_are '[]'
audit -- "${line[@]}" plugins.lib /WholeArchive
loud_are '[]'
_LINK_=/wholearchive:plugins.lib audit -- "${line[@]}" plugins.lib
loud_are '[]'

# As CMake passes it when no driver is there to take it apart.
audit -- "${line[@]}" -Wl,--whole-archive,plugins.lib,--no-whole-archive
loud_are '[["ineffective-flag"]]'
fix_gives alpha 'registry.obj /WHOLEARCHIVE:plugins.lib'

audit -- clang-19 --driver-mode=cl -fuse-ld=lld main.obj registry.obj plugins.lib /Feapp /link /entry:main
loud_are "$lost"
fix_gives alpha 'plugins.lib /Feapp /link /entry:main /WHOLEARCHIVE:plugins.lib'
unset LIB

mkdir -p sdk/VC/Tools/MSVC/{14.9,14.38}/lib/x64
cp lib/plugins.lib sdk/VC/Tools/MSVC/14.38/lib/x64
audit -- "${line[@]}" /winsysroot:sdk plugins.lib
loud_are "$lost"
fix_gives alpha 'sdk /WHOLEARCHIVE:plugins.lib'

# An export pulls its member, and so does one that a .def file lists under another name.
unit beta 'PLUGIN(beta) int beta_version(void) { return 1; }'
llvm-lib /out:beta.lib beta.obj
printf 'LIBRARY app ; beta_version\r\nEXPORTS\r\n  version=beta_version @3 NONAME\r\n' >app.def
audit -- "${line[@]}" beta.lib /DEF:app.def
loud_are '[]'
audit -- "${line[@]}" beta.lib /EXPORT:beta_version
loud_are '[]'

# A C++ function may be exported by its plain name.
printf '#include "plugin.h"\nPLUGIN(delta) int delta_version() { return 1; }\n' >delta.cc
clang-19 "--target=$target" -c delta.cc -o delta.obj
llvm-lib /out:delta.lib delta.obj
audit --list-inputs -- "${line[@]}" delta.lib /EXPORT:delta_version
json_is report.json '[.inputs[] | select(.member == "delta.obj") | .kept]' '[true]'

# link.exe is not at hand, so its line is only predicted, with file names as Windows takes them.
audit -- link.exe /ENTRY:main /OUT:app.exe MAIN.OBJ registry.obj 'LIB\Plugins.Lib'
json_is report.json '[.findings[] | select(.rule == "dropped-member") | .names[]]' '["plugin-alpha"]'

# A DLL that is not at hand is a note, unless it is the system's.
mkdir far kit
for dll in far/codec kit/kernel32 kit/user32; do
  printf 'LIBRARY %s.dll\nEXPORTS\n%s_open\n' "${dll#*/}" "${dll#*/}" >stub.def
  x86_64-w64-mingw32-dlltool -d stub.def -l $dll.lib
done
audit -- lld-link-19 /entry:main /out:app.exe main.obj registry.obj far/codec.lib kit/user32.lib
json_is report.json '[.findings[] | [.rule, .severity, .file]]' '[["incomplete-audit","note","far/codec.lib"]]'
has report.json 'codec.dll is not beside it'
