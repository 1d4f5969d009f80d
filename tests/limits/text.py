"""Response files, scripts, lists and the files of regaudit's own."""
import os

from frame import LOST, TOO_MANY_PATHS, apple_link, case, elf_link, refused, shell, windows_link, write

TOO_LARGE = "more than 128 MiB"
TOO_MANY_FILES = "read more than 200000 times"
TOO_MANY_WORDS = "more than 2000000 words"
TOO_MANY_LINES = "more than 1000000 lines"
STARS = "*a" * 2000 + "b"


def write_doubling(count, template, last=""):
    """Files 0 to `count`, each of which is `template` with the next one's name in it."""
    for i in range(count):
        write(str(i), template.replace("NEXT", str(i + 1)))
    write(str(count), last)


def write_sparse(path, start, size):
    write(path, start)
    os.truncate(path, size)


@case
def response_cycle():
    write("a", "@b @./b")
    write("b", "@./a @.//a")
    return elf_link("@a"), refused("it names itself")


@case
def response_depth():
    write_doubling(100, "@NEXT")
    return elf_link("@0"), refused("64", "nest more than 64 deep")


@case
def response_doubling():
    write_doubling(60, "@NEXT @NEXT")
    return elf_link("@0"), refused(TOO_MANY_FILES)


@case
def response_doubling_of_words():
    write_doubling(60, "@NEXT @NEXT", "a " * 100000)
    return elf_link("@0"), refused("60: ", TOO_MANY_WORDS)


@case
def response_doubling_of_blanks():
    write_doubling(60, "@NEXT @NEXT", "\n" * 1000000)
    return elf_link("@0"), refused("60: ", TOO_LARGE)


@case
def response_of_short_words():
    write("words", "a\n" * 3000000)
    return elf_link("@words"), refused("words: ", TOO_MANY_WORDS)


@case
def response_too_large():
    write_sparse("large", "-s " * 1000, 1 << 30)
    return elf_link("@large"), refused("large: ", TOO_LARGE)


@case
def command_file_of_short_words():
    write("words", "ld " + "a\n" * 3000000)
    return ["link", "--dry-run", "--", "@words"], ["words: ", TOO_MANY_WORDS]


@case
def many_missing_inputs():
    write("words", "".join(f"{i}.o " for i in range(200000)))
    return elf_link("@words"), refused("0.o: ", "past the limit of 10000 problems")


@case
def libraries_times_folders():
    write("words", "".join(f"-L{i} -l{i} " for i in range(50000)))
    return elf_link("@words"), refused(TOO_MANY_PATHS)


@case
def libraries_times_folders_apple():
    write("words", "".join(f"-L. -l{i} " for i in range(50000)))
    return apple_link("@words"), refused(TOO_MANY_PATHS)


@case
def libraries_times_folders_windows():
    write("words", "".join(f"/libpath:{i} {i}.lib " for i in range(50000)))
    return windows_link("@words"), refused(TOO_MANY_PATHS)


@case
def folder_with_links_to_itself():
    os.mkdir("tree")
    for name in "abcdefgh":
        os.symlink(".", f"tree/{name}")
    return elf_link("tree"), refused("tree", "cannot list this folder")


@case
def script_cycle():
    write("a", "INPUT(b ./b)")
    write("b", "INCLUDE ./a INCLUDE .//a")
    return elf_link("a"), refused("this script names itself")


@case
def script_depth():
    write_doubling(100, "INCLUDE NEXT")
    return elf_link("-T", "0"), refused("32", "nested more than 32 deep")


@case
def script_doubling():
    write_doubling(30, "INPUT(NEXT NEXT)")
    return elf_link("0"), refused(TOO_MANY_FILES)


@case
def script_doubling_of_comments():
    write_doubling(30, "INCLUDE NEXT INCLUDE NEXT", "/* " + "x" * 1000000 + " */")
    return elf_link("-T", "0"), refused("30: ", TOO_LARGE)


@case
def script_doubling_of_inputs():
    write_doubling(30, "INPUT(NEXT NEXT)", "GROUP(" + "libk.a " * 1000 + ")")
    return elf_link("0"), refused("libk.a: ", "named more than 100000 times")


@case
def script_doubling_of_patterns():
    write_doubling(30, "INCLUDE NEXT INCLUDE NEXT", "SECTIONS { .t : { " + "a " * 10000 + "} }")
    return elf_link("-T", "0"), refused("30: ", TOO_MANY_WORDS)


@case
def script_is_a_pipe():
    os.mkfifo("pipe")
    return elf_link("-T", "pipe"), refused("pipe: ", "not a regular file")


@case
def script_too_large():
    write_sparse("large", "/* " * 1000, 1 << 30)
    return elf_link("large"), refused("large: ", TOO_LARGE)


@case
def script_brackets():
    write("deep", "x = " + "(" * 500000 + "1" + ")" * 500000 + ";"
          + "INPUT(" + "AS_NEEDED(" * 100000 + ")" * 100001)
    return elf_link("deep"), LOST


@case
def script_sort_depth():
    write("deep", "SECTIONS { .t : { *(" + "SORT(" * 100000 + "x" + ")" * 100001 + " } }")
    return elf_link("-T", "deep"), refused("deep: ", "more than 8 of SORT")


@case
def script_folders():
    write("folders", "".join(f"SEARCH_DIR({i})" for i in range(200000)))
    return elf_link("folders"), LOST


@case
def script_startups():
    write("startups", "STARTUP(empty.o)" * 200000)
    return elf_link("-T", "startups"), LOST


@case
def script_alias_cycle():
    write("aliases", "".join(f"s{i} = s{(i + 1) % 100000};" for i in range(100000)))
    return elf_link("aliases", "--gc-sections", "-u", "s0"), LOST


@case
def script_that_names_each_section():
    shell("as -o many.o", "".join(f'.section s{i},"a"; .byte 0\n' for i in range(30000)))
    write("names", "SECTIONS { .t : { " + "".join(f"KEEP(*(s{i}))" for i in range(30000)) + "} }")
    return elf_link("many.o", "--gc-sections", "names"), LOST


@case
def script_pattern_of_stars():
    name = "a" * 4000
    shell("as -o long.o", f'.section {name},"ax"; .globl g{name}; g{name}: ret')
    write("stars", f"SECTIONS {{ .t : {{ *({STARS}) }} }} VERSION {{ {{ local: {STARS}; }}; }}")
    return elf_link("long.o", "-E", "--gc-sections", "stars"), LOST


@case
def file_list_of_short_lines():
    write("list", "a\n" * 3000000)
    return apple_link("-filelist", "list"), refused("list: ", TOO_MANY_WORDS)


@case
def export_list_of_short_lines():
    write("list", "a\n" * 3000000)
    return apple_link("-exported_symbols_list", "list"), refused("list: ", TOO_MANY_WORDS)


@case
def definitions_of_short_lines():
    write("k.def", "EXPORTS\n" + "a\n" * 3000000)
    return windows_link("/def:k.def"), refused("k.def: ", TOO_MANY_WORDS)


@case
def stub_json_depth():
    write("deep.tbd", '{"tapi_tbd_version": 5, "main_library": ' + "[" * 1000000)
    return apple_link("deep.tbd"), refused("deep.tbd", "depth")


@case
def stub_yaml_depth():
    write("deep.tbd", "--- !tapi-tbd\nexports: " + "[" * 1000000)
    return apple_link("deep.tbd"), refused("deep.tbd", "depth limit of 16")


def write_stub(name, reexported):
    write(f"{name}.tbd", f"--- !tapi-tbd\ntbd-version: 4\ntargets: [ x86_64-macos ]\ninstall-name: {name}.dylib\n"
          "reexported-libraries:\n  - targets: [ x86_64-macos ]\n"
          f"    libraries: [ {', '.join(f'{other}.dylib' for other in reexported)} ]\n"
          f"exports:\n  - targets: [ x86_64-macos ]\n    symbols: [ _{name} ]\n...\n")


@case
def reexport_cycle():
    for i in range(5000):
        write_stub(f"s{i}", [f"s{(i + 1) % 5000}", f"s{(i + 2) % 5000}"])
    return apple_link("s0.tbd", "-u", "_s4999"), LOST


@case
def report_depth():
    write("deep.json", "[" * 1000000)
    return ["report", "deep.json"], ["deep.json", "depth"]


@case
def report_endless():
    return ["report", "/dev/zero"], ["/dev/zero", "16 MiB"]


@case
def owners_depth():
    write("deep.json", '{"a":' * 1000000)
    return elf_link(options=["--owners", "deep.json"]), ["deep.json", "depth"]


@case
def baseline_endless():
    return elf_link(options=["--baseline", "/dev/zero"]), ["/dev/zero", "16 MiB"]


@case
def baseline_of_short_lines():
    write("accepted", "* * * x\n" * 2000000)
    return elf_link(options=["--baseline", "accepted"]), ["accepted: ", TOO_MANY_LINES]


@case
def baseline_pattern_of_stars():
    write("accepted", f"* * * {STARS}\n")
    return elf_link(options=["--baseline", "accepted", "--expect", "a" * 4000]), LOST


@case
def expect_file_of_short_lines():
    write("names", "a\n" * 3000000)
    return elf_link(options=["--expect-file", "names"]), ["names: ", TOO_MANY_LINES]


@case
def cpu_description_endless():
    return ["cpu-flags", "/dev/zero"], ["/dev/zero", "16 MiB"]


@case
def cpu_description_of_short_lines():
    write("pasted", "a\n" * 2000000)
    return ["cpu-flags", "pasted"], ["pasted: ", TOO_MANY_LINES]
