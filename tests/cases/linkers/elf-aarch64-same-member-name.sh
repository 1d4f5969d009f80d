# A static aarch64 program links an archive whose three members are all called init.o; only the second is referenced.
build() {
  cat > sensor.h <<'C'
void sensor_register(const char *name, int (*create)(void));
void sensor_list(void);
#define SENSOR(id) static int create_##id(void) { return sizeof #id; } \
  __attribute__((constructor)) static void register_##id(void) { sensor_register(#id, create_##id); }
C
  unit() { printf '%s\n' '#include "sensor.h"' "${@:2}" > "$1.c"; }
  unit registry 'int puts(const char *); static struct { const char *name; int (*create)(void); } table[16]; static int count;' \
    'void sensor_register(const char *name, int (*create)(void)) { table[count].name = name; table[count++].create = create; }' \
    'void sensor_list(void) { for (int i = 0; i < count; i++) if (table[i].create()) puts(table[i].name); }'
  unit main 'int gyro_read(void); int main(void) { sensor_list(); return gyro_read(); }'
  mkdir baro gyro lidar
  unit baro/init 'SENSOR(baro)'
  unit gyro/init 'SENSOR(gyro) int gyro_read(void) { return 0; }'
  unit lidar/init 'SENSOR(lidar)'
  for file in *.c */init.c; do aarch64-linux-gnu-gcc -O2 -I. -c "$file" -o "${file%.c}.o"; done
  aarch64-linux-gnu-ar qcs libsensors.a baro/init.o gyro/init.o lidar/init.o
}
link=(aarch64-linux-gnu-gcc -static main.o registry.o -L. -lsensors -o app)
intended=(baro gyro lidar)
needs=(aarch64-linux-gnu-gcc qemu-aarch64)
observe() { qemu-aarch64 ./app; }
