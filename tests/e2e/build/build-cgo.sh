#!/bin/bash
# Go accepts each printed #cgo line, and the program then has what it had lost.
# shellcheck source=tests/lib/build_systems.sh
source "$(dirname "$0")/../../lib/build_systems.sh"
needs go gcc
cd samples/plugins
mkdir program
export CGO_ENABLED=1 CC=gcc GOCACHE=$REGAUDIT_TOOLS/go-cache GOPROXY=off GOFLAGS=-buildvcs=false
for name in opus wav; do sed "s/flac/$name/g" flac.c >$name.c; done
echo 'int wav_version;' >>wav.c
cp main.c tool.c
gcc -O2 -fPIC -c codec.c flac.c opus.c wav.c tool.c
gcc -O2 -Dmain=show -c main.c
ar rcs libshow.a main.o
ar rcs libflac.a flac.o
ar rcs libwav.a wav.o tool.o # cannot be linked whole, for its main()
gcc -shared codec.o -o libcodec.so
gcc -shared opus.o -L. -lcodec -o libopus.so
cd program
printf 'module program\ngo 1.20\n' >go.mod
printf '#!/bin/sh\nexec regaudit link -- gcc "$@"\n' >audit
chmod +x audit

# write_program LINES: they stand for the libraries that register.
write_program() {
  cat >main.go <<G
package main

// #cgo LDFLAGS: -L\${SRCDIR}/.. -Wl,-rpath,\${SRCDIR}/.. -Wl,--as-needed -lshow
$1
// #cgo LDFLAGS: -lwav -lcodec
// #include <stdio.h>
// int show(void);
import "C"

func main() { C.show(); C.fflush(nil) }
G
}

write_program '// #cgo LDFLAGS: -lflac -lopus'
builds 0 go build -ldflags="-extld=$PWD/audit"
has "$log" '#cgo LDFLAGS: -Wl,-undefined=wav_version'
write_program "$(printed "$log" '// #cgo LDFLAGS')"
eval "export $(printed "$log" CGO_LDFLAGS_ALLOW=)"
builds 0 go build -ldflags="-extld=$PWD/audit"
lacks "$log" warning
for name in flac opus wav; do
  prints "$name: lossless" ./program
done
