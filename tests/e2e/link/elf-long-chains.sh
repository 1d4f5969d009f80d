#!/bin/bash
# A chain of members that runs against the order of its archive, and one of archives against the
# order of their group, are followed to the end under each kind of extraction.
# shellcheck source=tests/lib/base.sh
source "$(dirname "$0")/../../lib/base.sh"
needs python3 jq

echo '.globl f00000; .data; f00000: .quad f99999' | as -o link.o
echo '.globl _start; _start: .quad f00000' | as -o main.o
python3 - "${LENGTH:-3000}" <<'END'
import struct, sys
count, template = int(sys.argv[1]), open("link.o", "rb").read()
def header(name, size): return b"%-16s%-32s%-10d`\n" % (name, b"0", size)
def write(path, numbers):
    names = b"".join(b"f%05d\0" % n for n in numbers)
    names += b"\0" * (len(names) % 2)
    start = 68 + 4 + 4 * len(numbers) + len(names)
    offsets = [start + i * (60 + len(template)) for i in range(len(numbers))]
    index = struct.pack(f">{len(numbers) + 1}I", len(numbers), *offsets) + names
    members = (template.replace(b"f00000", b"f%05d" % n).replace(b"f99999", b"f%05d" % (n + 1))
               for n in numbers)
    body = b"".join(header(b"m.o/", len(member)) + member for member in members)
    open(path, "wb").write(b"!<arch>\n" + header(b"/", len(index)) + index + body)
write("all.a", range(count - 1, -1, -1))
for n in range(count):
    write(f"{n}.a", [n])
END

for linker in 'bfd 2.40' 'lld 19.1' 'mold 2.40'; do
  for inputs in all.a "$(echo '-(' && seq -f %g.a $((${LENGTH:-3000} - 1)) -1 0 && echo '-)')"; do
    "${REGAUDIT%/*}/tests/differential/predict" --units "${linker% *}" "${linker#* }" main.o \
      <<<"$inputs" >out.json
    json_is out.json '[all(.units[]; .kept), (.faults | length), .problems]' '[true,1,[]]'
  done
done
