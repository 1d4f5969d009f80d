"""What the cases share. A case writes its files, and returns regaudit's words and what it must say.

Each link also loses the registration "Plugin". An input that is within the limits must leave that
finding in place.
"""
import struct
import subprocess
from pathlib import Path

CASES = {}
LOST = ["Plugin", "[dropped-member]"]
TOO_MANY_PATHS = "tries more than 2000000 paths"
REGISTRY = """static const char *names[8]; int count;
void add(const char *name, int (*make)(void)) { names[count++] = name; names[count++] = (void *)make; }
int main(void) { return names[0][0]; }"""
PLUGIN = """void add(const char *, int (*)(void)); static int make(void) { return 7; }
__attribute__((constructor)) static void start(void) { add("Plugin", make); }"""


def case(make):
    CASES[make.__name__.replace("_", "-")] = make
    return make


def write(path, contents):
    Path(path).write_bytes(contents if isinstance(contents, bytes) else contents.encode())


def shell(command, text=""):
    subprocess.run(command, shell=True, check=True, input=f"{text}\n".encode())


def build_common():
    for target, suffix in (("x86_64-linux -fPIC", "o"), ("x86_64-apple-macos12", "macho"),
                           ("x86_64-windows-msvc", "obj")):
        shell(f"clang-19 --target={target} -O1 -c -xc - -o main.{suffix}", REGISTRY)
        shell(f"clang-19 --target={target} -O1 -c -xc - -o plugin.{suffix}", PLUGIN)
        shell(f"clang-19 --target={target} -O1 -c -xc - -o other.{suffix}", PLUGIN.replace("Plugin", "Other"))
    shell("ar rcs libk.a plugin.o; llvm-ar --format=darwin rcs apple.a plugin.macho;"
          "llvm-ar rcs k.lib plugin.obj; as -o empty.o; ld.bfd -shared empty.o -o libempty.so")


def audit(*command, options=()):
    return ["link", "--dry-run", "--fail-on", "warning", *options, "--", *command]


def elf_link(*words, linker="ld.bfd", options=()):
    return audit(linker, "-e", "main", "main.o", "libk.a", *words, options=options)


def apple_link(*words):
    return audit("ld64.lld-19", "-arch", "x86_64", "-platform_version", "macos", "12", "12",
                 "main.macho", "apple.a", *words)


def windows_link(*words):
    return audit("lld-link", "/entry:main", "main.obj", "k.lib", *words)


def refused(*texts):
    return [*texts, "[incomplete-audit]"]


def archive_header(name, size):
    return b"%-16s%-32s%-10d`\n" % (name, b"0", size)


class Elf:
    """A good 64-bit ELF file, whose sections can be given other contents."""

    HEADER = struct.Struct("<IIQQQQIIQQ")  # name type flags address offset size link info ...

    def __init__(self, path):
        self.data = bytearray(Path(path).read_bytes())
        start, = struct.unpack_from("<Q", self.data, 40)
        count, names = struct.unpack_from("<HH", self.data, 60)
        self.headers = [list(self.HEADER.unpack_from(self.data, start + 64 * i)) for i in range(count)]
        table = self.data[self.headers[names][4]:]
        self.names = [table[h[0]:table.index(0, h[0])].decode() for h in self.headers]

    def header(self, name):
        return self.headers[self.names.index(name)]

    def append(self, name, more, keep=True):
        """Returns where in the section `more` starts."""
        header = self.header(name)
        old = self.data[header[4]:header[4] + header[5]] if keep else b""
        self.data += bytes(-len(self.data) % 8)
        header[4:6] = len(self.data), len(old) + len(more)
        self.data += old + more
        return len(old)

    def save(self, path):
        self.data += bytes(-len(self.data) % 8)
        struct.pack_into("<Q", self.data, 40, len(self.data))
        struct.pack_into("<H", self.data, 60, len(self.headers))
        write(path, bytes(self.data) + b"".join(self.HEADER.pack(*h) for h in self.headers))
