"""Archives, objects and libraries. Each starts as a good file, of which one table is changed."""
import struct
import zlib
from pathlib import Path

from frame import (LOST, PLUGIN, TOO_MANY_PATHS, Elf, apple_link, archive_header, case, elf_link, refused, shell,
                   windows_link, write)

LONG_NAME = b"a" * 2000000 + b"\0"
DT_NEEDED, DT_SONAME, DT_RUNPATH = 1, 14, 29
SHF_COMPRESSED = 0x800


def scan(*paths):
    return ["scan", "--fail-on", "warning", *paths]


def write_thin(path, name, members):
    """Each of `members` is a name field: "/0" is the file `name`, "/0:68" a member of it."""
    names = name + b"/\n" + b"\n" * (len(name) % 2)
    write(path, b"!<thin>\n" + archive_header(b"//", len(names)) + names
          + b"".join(archive_header(member, 1) for member in members))


def write_large():
    shell("as -o large.o && ar rcs large.a large.o",
          "".join(f'.section s{i},"a"; .weak g{i}; g{i}: .byte 0\n' for i in range(10000)))


@case
def thin_archive_cycle():
    write_thin("a.a", b"b.a", [b"/0:74"] * 50)
    write_thin("b.a", b"a.a", [b"/0:74"] * 50)
    return elf_link("--whole-archive", "a.a"), refused("a.a", "it contains itself")


@case
def thin_archive_depth():
    for i in range(10, 50):
        write_thin(f"{i}.a", b"%d.a" % (i + 1), [b"/0:74"] * 50)
    return elf_link("--whole-archive", "10.a"), refused("26.a", "limit of 16")


@case
def thin_archive_of_one_large_file():
    write_large()
    write_thin("thin.a", b"large.o", [b"/0"] * 100000)
    return elf_link("--whole-archive", "thin.a"), refused("thin.a: ", "more than 100 times")


@case
def thin_archive_of_one_large_member():
    write_large()
    shell("ar rcS inner.a large.o")
    write_thin("thin.a", b"inner.a", [b"/0:8"] * 100000)
    return elf_link("--whole-archive", "thin.a"), refused("thin.a: ", "more than 100 times")


@case
def archive_whole_many_times():
    write_large()
    write("words", "large.a " * 100000)
    return elf_link("--gc-sections", "--whole-archive", "@words"), refused("large.a: ", "linked more than 100 times")


@case
def object_many_times():
    write_large()
    write("words", "large.o " * 100000)
    return elf_link("--gc-sections", "@words"), refused("large.o: ", "linked more than 100 times")


@case
def archive_many_times():
    write_large()
    write("words", "large.a " * 100000)
    return elf_link("@words", linker="ld.lld"), refused("large.a: ", "named more than 10000 times")


@case
def library_as_often_as_allowed():
    write_large()
    shell("ld.lld -shared large.o -o large.so")
    write("words", "large.so " * 10000)
    return elf_link("--as-needed", "@words"), LOST


@case
def small_library_as_often_as_allowed():
    shell("as -o small.o && ld.lld -shared small.o -o small.so",
          "".join(f".weak g{i}; g{i}: .byte 0\n" for i in range(400)))
    write("words", "small.so " * 100000)
    return elf_link("--as-needed", "@words"), LOST


@case
def object_many_times_apple():
    shell("clang-19 --target=x86_64-apple-macos12 -c -xassembler - -o large.o",
          "".join(f".globl _g{i}; .weak_definition _g{i}; _g{i}: .byte 0\n" for i in range(10000)))
    write("words", "large.o " * 100000)
    return apple_link("-dead_strip", "@words"), refused("large.o: ", "linked more than 100 times")


@case
def object_many_times_windows():
    shell("clang-19 --target=x86_64-windows-msvc -c -xassembler - -o large.obj",
          "".join(f".globl g{i}; g{i}: .byte 0\n" for i in range(10000)))
    write("words", "large.obj " * 100000)
    return windows_link("@words"), LOST


@case
def archive_index_count():
    data = bytearray(Path("libk.a").read_bytes())
    data[68:72] = b"\xff" * 4
    write("bad.a", bytes(data))
    return elf_link("bad.a"), refused("bad.a", "claims more entries")


@case
def archive_index_overlapping_names():
    count = 100000
    member = 68 + 8 + 8 * count + len(LONG_NAME) + 1
    index = (struct.pack("<I", 8 * count) + b"".join(struct.pack("<II", i, member) for i in range(count))
             + struct.pack("<I", len(LONG_NAME) + 1) + LONG_NAME + b"\0")
    body = Path("empty.o").read_bytes()
    write("bad.a", b"!<arch>\n" + archive_header(b"__.SYMDEF", len(index)) + index
          + archive_header(b"empty.o", len(body)) + body)
    return elf_link("bad.a"), refused("bad.a", "names overlap")


@case
def elf_section_count():
    elf = Elf("plugin.o")
    elf.headers[0][5] = 1 << 31
    elf.save("bad.o")
    data = Path("bad.o").read_bytes()
    write("bad.o", data[:60] + b"\0\0" + data[62:])
    return elf_link("bad.o"), refused("bad.o", "section headers run past the end")


def write_overlapping_symbols(info):
    """Adds functions whose names are the tails of one long name."""
    elf = Elf("other.o")
    start = elf.append(".strtab", LONG_NAME)
    text = elf.names.index(".text")
    elf.append(".symtab", b"".join(struct.pack("<IBBHQQ", start + i, info, 0, text, 0, 1) for i in range(200000)))
    elf.save("bad.o")


@case
def elf_overlapping_global_names():
    write_overlapping_symbols(0x12)
    return elf_link("bad.o"), refused("bad.o", "names overlap")


@case
def elf_overlapping_local_names():
    write_overlapping_symbols(0x02)
    return elf_link("bad.o", "--gc-sections", options=["--cpu", "core2", "--list-registrations"]), LOST


@case
def elf_overlapping_section_names():
    elf = Elf("other.o")
    start = elf.append(".strtab", LONG_NAME)
    elf.headers += [[start + i, 1, 3, 0, 0, 0, 0, 0, 1, 0] for i in range(60000)]
    elf.save("bad.o")
    return elf_link("bad.o", "--gc-sections"), refused("bad.o", "names overlap")


@case
def elf_overlapping_group_names():
    elf = Elf("other.o")
    start = elf.append(".strtab", LONG_NAME)
    symbol = elf.append(".symtab", struct.pack("<IBBHQQ", start, 0x12, 0, 0, 0, 0)) // 24
    flag = elf.append(".comment", struct.pack("<I", 1), keep=False) + elf.header(".comment")[4]
    elf.headers += [[0, 17, 0, 0, flag, 4, elf.names.index(".symtab"), symbol, 4, 4]] * 60000
    elf.save("bad.o")
    return elf_link("bad.o", "--gc-sections"), LOST


@case
def elf_overlapping_sections():
    elf = Elf("plugin.o")
    elf.append(".text", bytes(1000000))
    elf.headers += [elf.header(".text")] * 60000
    elf.save("bad.o")
    return elf_link("bad.o", "--gc-sections"), refused("bad.o", "sections overlap")


def write_library(path, entries):
    """`entries` are the tags and strings of its dynamic section."""
    elf = Elf("libempty.so")
    at = elf.append(".dynstr", b"".join(text + b"\0" for _, text in entries))
    table = []
    for tag, text in entries:
        table.append(struct.pack("<QQ", tag, at))
        at += len(text) + 1
    elf.append(".dynamic", b"".join(table) + bytes(16), keep=False)
    elf.save(path)


def write_needed_cycle(count):
    shell("ld.lld -shared -z max-page-size=16 empty.o -o libempty.so")
    for i in range(count):
        write_library(f"{i}.so", [(DT_SONAME, b"%d.so" % i), (DT_RUNPATH, b"$ORIGIN"),
                                  (DT_NEEDED, b"%d.so" % ((i + 1) % count)),
                                  (DT_NEEDED, b"%d.so" % ((i + 2) % count))])


@case
def needed_cycle():
    write_needed_cycle(5000)
    return elf_link("0.so", options=["--cpu", "core2"]), LOST


@case
def needed_cycle_scanned():
    write_needed_cycle(5000)
    return ["scan", "--cpu", "core2", "--name", "x", "0.so"], ["0.so"]


@case
def needed_times_folders():
    folders = b":".join(b"f%d" % i for i in range(50000))
    write_library("bad.so", [(DT_RUNPATH, folders)] + [(DT_NEEDED, b"%d.so" % i) for i in range(50000)])
    return elf_link("bad.so", options=["-v"]), refused("bad.so: ", TOO_MANY_PATHS)


@case
def needed_times_folders_scanned():
    needed_times_folders()
    return scan("-v", "--cpu", "core2", "bad.so"), refused("bad.so: ", TOO_MANY_PATHS)


@case
def dependent_libraries():
    shell("clang-19 -c -xassembler - -o bad.o", '.section .deplibs,"MS",@llvm_dependent_libraries,1\n'
          + "".join(f'.asciz "l{i}"\n' for i in range(200000)))
    return elf_link("bad.o", *["-L."] * 100, linker="ld.lld", options=["-v"]), refused("bad.o: ", TOO_MANY_PATHS)


def write_packed_debug(size):
    """The archive's only member has a .debug_info of that many zeros. Its line is not needed."""
    shell("gcc -g -c -xc - -o plugin.o", PLUGIN)
    elf = Elf("plugin.o")
    packer = zlib.compressobj(1)
    packed = b"".join(packer.compress(bytes(1 << 20)) for _ in range(64)) + packer.flush()
    elf.append(".debug_info", struct.pack("<IIQQ", 1, 0, size, 1) + packed, keep=False)
    elf.header(".debug_info")[2] |= SHF_COMPRESSED
    elf.save("plugin.o")
    shell("ar rcs libk.a plugin.o")


@case
def debug_section_bomb():
    write_packed_debug(64 << 20)
    return elf_link(), LOST


@case
def debug_section_size():
    write_packed_debug(1 << 40)
    return elf_link(), LOST


def base36(number):
    return (base36(number // 36) if number >= 36 else "") + "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ"[number % 36]


def link_with_registry_named(name):
    write("names", f"add {name}\n")
    shell("objcopy --redefine-syms names main.o && objcopy --redefine-syms names plugin.o && "
          "ar rcs libk.a plugin.o")
    return elf_link(), LOST


@case
def demangler_doubling():
    pairs = "".join(f"S0_IS{base36(i)}_S{base36(i)}_E" for i in range(1, 80))
    return link_with_registry_named(f"_Z1fI1pIiiE{pairs}Evv")


@case
def demangler_doubling_in_a_pack():
    pairs = "".join(f"S0_IS{base36(i + 1)}_S{base36(i + 1)}_E" for i in range(0, 60))
    return link_with_registry_named(f"_Z1fIDp1pIS0_IiiE{pairs}EEvv")


@case
def demangler_depth():
    return link_with_registry_named("_Z1fI" + "P" * 16000 + "iEvv")


@case
def demangler_depth_rust():
    return link_with_registry_named("_RINvC1a1f" + "R" * 16000 + "hE")


@case
def demangler_depth_microsoft():
    write("names", "add ??$f@" + "PEA" * 30000 + "H@@YAXXZ\n")
    shell("for f in main plugin; do llvm-objcopy --redefine-syms names $f.obj; done; llvm-ar rcs k.lib plugin.obj")
    return windows_link(), LOST


def write_dylib_with_trie(trie):
    shell("ld64.lld-19 -arch x86_64 -platform_version macos 12 12 -dylib -fixup_chains main.macho -o bad.dylib")
    data = bytearray(Path("bad.dylib").read_bytes())
    at = data.index(struct.pack("<II", 0x80000033, 16))  # LC_DYLD_EXPORTS_TRIE
    struct.pack_into("<II", data, at + 8, len(data), len(trie))
    write("bad.dylib", bytes(data) + trie)


def trie_offset(value):
    return bytes([value & 127 | 128, value >> 7 & 127 | 128, value >> 14 & 127 | 128, value >> 21])


@case
def export_trie_cycle():
    write_dylib_with_trie(b"\0\2a\0\0b\0\0" + bytes(10000000))
    return apple_link("bad.dylib"), refused("bad.dylib", "has a loop")


@case
def export_trie_of_long_names():
    write_dylib_with_trie(b"".join(b"\2\0\0\1a\0" + trie_offset(10 * i) for i in range(1, 1000000)) + b"\0\0")
    return apple_link("bad.dylib"), refused("bad.dylib", "names overlap")


@case
def macho_overlapping_local_names():
    data = bytearray(Path("other.macho").read_bytes())
    at = data.index(struct.pack("<II", 2, 24))  # LC_SYMTAB
    symbols, count, strings, size = struct.unpack_from("<IIII", data, at + 8)
    table = data[symbols:symbols + 16 * count] + b"".join(
        struct.pack("<IBBHQ", size + i, 0xe, 1, 0, 0) for i in range(200000))
    names = data[strings:strings + size] + LONG_NAME
    struct.pack_into("<IIII", data, at + 8, len(data), len(table) // 16, len(data) + len(table), len(names))
    write("bad.macho", bytes(data + table + names))
    return apple_link("bad.macho", "-dead_strip"), LOST


@case
def coff_overlapping_local_names():
    data = bytearray(Path("other.obj").read_bytes())
    symbols, count = struct.unpack_from("<II", data, 8)
    names = data[symbols + 18 * count + 4:]
    more = b"".join(struct.pack("<IIIhHBB", 0, 4 + len(names) + i, 0, 1, 0x20, 3, 0) for i in range(200000))
    struct.pack_into("<I", data, 12, count + 200000)
    write("bad.obj", bytes(data[:symbols + 18 * count] + more
                           + struct.pack("<I", 4 + len(names) + len(LONG_NAME)) + names + LONG_NAME))
    return windows_link("bad.obj"), refused("bad.obj", "names overlap")


@case
def alternate_name_cycle():
    write("words", "".join(f"/alternatename:s{i}=s{(i + 1) % 100000} " for i in range(100000)))
    return windows_link("@words", "/include:s0", "/force"), LOST


def write_initializer(code):
    shell("as -o bad.o && ar rcs bad.a bad.o", f'.section .init_array,"aw"; .quad f0; .text\n{code}\n')


@case
def initializer_call_depth():
    write_initializer("".join(f"f{i}: call f{i + 1}; call f{i + 1}; ret\n.type f{i},@function\n"
                              for i in range(100000)) + "f100000: jmp add")
    return elf_link("bad.a", options=["--cpu", "core2"]), LOST


@case
def initializer_call_depth_linked():
    initializer_call_depth()
    return elf_link("bad.o", "--gc-sections", options=["--cpu", "core2", "--list-registrations"]), LOST


@case
def initializer_probe_depth():
    """Each member's function calls the next one's, from the bottom of 30 calls of its own."""
    for i in range(40):
        own = "".join(f"own{j}: call own{j + 1}; ret\n.type own{j},@function\n" for j in range(30))
        shell(f"as -o m{i}.o", f".globl g{i}; .type g{i},@function; g{i}: {own} own30: call g{i + 1}; jmp add\n")
    write_initializer("f0: lea f0(%rip), %rsi; jmp g0")
    shell("ar rcs bad.a m*.o")
    return elf_link("bad.a"), LOST


@case
def initializer_data_depth():
    write_initializer("f0: lea d0(%rip), %rdi; jmp add\n.data\n"
                      + "".join(f"d{i}: .quad d{i + 1}, d{i + 1}\n" for i in range(100000)) + "d100000: .quad d0")
    return elf_link("bad.a"), LOST


@case
def initializer_many_times():
    write_initializer("f0: call add; dec %rbx; jnz f0; call f1; ret\nf1: .rept 20000; call add; .endr; ret\n"
                      '.section .init_array,"aw"; .rept 50000; .quad f0; .endr')
    return elf_link("bad.a"), LOST
