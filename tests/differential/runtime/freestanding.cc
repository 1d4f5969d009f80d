// What compilers call on their own, for targets whose headers are not here.
extern "C" int printf(const char *format, ...);

static int next() {
  static int count;
  return ++count;
}

static int guarded() {
  static const int value = next();
  return value;
}

thread_local int counter = 7;

struct Shape {
  virtual int corners() const = 0;
};

struct Square : Shape {
  int corners() const override {
    return 4;
  }
};

int main() {
  volatile char large[20000];
  large[0] = 1;
  const int first = guarded();
  const Square *square = new Square;
  const Shape *shape = square;
  counter += large[0];
  printf("%d %d %d %d %.1f %s\n", first, guarded(), counter, shape->corners(), 2.5, "end");
}
