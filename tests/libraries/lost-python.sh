# Built-in Python modules that add themselves to the table of an embedded interpreter.
build() {
  cat >main.c <<'C'
#include <python3.11/Python.h>
int main(void) {
  Py_Initialize();
  PyRun_SimpleString("import sys; print(*{'Alpha', 'Beta'} & set(sys.builtin_module_names), sep='\\n')");
  return Py_FinalizeEx();
}
C
  for name in Alpha Beta; do
    cat >$name.c <<C
#include <python3.11/Python.h>
static PyModuleDef module = {PyModuleDef_HEAD_INIT, "$name"};
static PyObject *make(void) { return PyModule_Create(&module); }
__attribute__((constructor)) static void start(void) { PyImport_AppendInittab("$name", make); }
C
  done
  gcc -O1 -c main.c Alpha.c Beta.c
  ar rcs libmine.a Beta.o
}
link=(gcc main.o Alpha.o libmine.a -lpython3.11 -o app)
intended=(Alpha Beta)
