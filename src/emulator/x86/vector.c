// The handler for the instructions in vector_forms.c.
#include "emulator/x86/vector.h"

static Vector *vector_at(Cpu *cpu, unsigned location) {
  return &cpu->vectors[location % VECTOR_REGISTERS];
}

void x86_get_vector(Cpu *cpu, const Instruction *in, unsigned n, Vector *vector) {
  const unsigned location = in->operands[n];
  const unsigned size = in->operands[n ? SOURCE_SIZE : SIZE];
  if (is_vector(location)) {
    *vector = *vector_at(cpu, location);
    return;
  }
  *vector = (Vector){{0}};
  if (location == IMMEDIATE)
    vector->u8[0] = (uint8_t)in->immediate;
  else if (location == IN_MEMORY && size > 8)
    cpu_read(cpu, x86_address(cpu, in), vector, size);
  else
    vector->u64[0] = x86_get(cpu, in, n);
  if (location == IN_MEMORY && x86_has_mode(in, MODE_BROADCAST))
    for (unsigned i = 1; i < VECTOR_SIZE / size; i++)
      set_element(vector, size, i, element_of(vector, size, 0));
}

void x86_put_vector(Cpu *cpu, const Instruction *in, unsigned location, const Vector *vector) {
  if (x86_has_mode(in, MODE_VEX))
    *vector_at(cpu, location) = *vector;
  else
    memcpy(vector_at(cpu, location), vector, 16);
}

Pair x86_pair(const Lanes *lanes, unsigned i) {
  const unsigned size = lanes->size;
  if (!(lanes->traits & IS_HORIZONTAL))
    return (Pair){element_of(&lanes->a, size, i), element_of(&lanes->b, size, i)};
  const unsigned per_lane = 16 / size;
  const Vector *source = i % per_lane < per_lane / 2 ? &lanes->a : &lanes->b;
  const unsigned first = i - i % per_lane + 2 * i % per_lane;
  return (Pair){element_of(source, size, first), element_of(source, size, first + 1)};
}

// Elements that the mask leaves out may lie where nothing can be read.
static bool loads_by_element(const Lanes *lanes, const VectorForm *form) {
  const bool is_lanewise = form->element == x86_lanewise || form->element == x86_comparison ||
                           form->element == x86_float || form->element == x86_fused ||
                           form->element == x86_converted || form->operation == V_COPY ||
                           form->operation == V_LOW_ELEMENT;
  return lanes->in->operands[MASK] && is_lanewise && !x86_has_mode(lanes->in, MODE_BROADCAST);
}

static void load_selected(const Lanes *lanes, Vector *vector) {
  const Address address = x86_address(lanes->cpu, lanes->in);
  *vector = (Vector){{0}};
  for (unsigned i = 0; i < lanes->count; i++)
    if (lanes->selected >> i & 1)
      set_element(vector, lanes->from, i,
                  cpu_load(lanes->cpu, address + (Address)i * lanes->from, lanes->from));
}

static void fetch_sources(Lanes *lanes, const VectorForm *form) {
  const Instruction *in = lanes->in;
  const unsigned count = x86_operand_count(in);
  const unsigned first = count > form->sources ? count - form->sources : 0;
  Vector *const sources[] = {&lanes->a, &lanes->b, &lanes->c};
  lanes->has_immediate = in->operands[count - 1] == IMMEDIATE;
  lanes->last = &lanes->a;
  for (unsigned n = first; n < count && n - first < COUNT_OF(sources); n++) {
    Vector *source = sources[n - first];
    if (in->operands[n] == IN_MEMORY && n == 0)
      continue;
    if (in->operands[n] == IN_MEMORY && loads_by_element(lanes, form))
      load_selected(lanes, source);
    else
      x86_get_vector(lanes->cpu, in, n, source);
    if (in->operands[n] != IMMEDIATE)
      lanes->last = source;
  }
  // Without VEX, a blend goes by xmm0.
  if (form->operation == V_BLEND_BY_SIGN && count == 2)
    lanes->c = lanes->cpu->vectors[0];
}

static bool is_mask(unsigned location) {
  return location - FIRST_MASK < 8;
}

static unsigned element_count(const Lanes *lanes) {
  const Instruction *in = lanes->in;
  const unsigned target = in->operands[0];
  const unsigned count =
      in->operands[LENGTH] / (lanes->size > lanes->from ? lanes->size : lanes->from);
  if (lanes->traits & IS_SCALAR)
    return 1;
  if (is_mask(target) || (lanes->traits & GATHERS_SIGNS))
    return count;
  const unsigned room = is_general(target) ? 1 : in->operands[SIZE] / lanes->size;
  return count < room ? count : room;
}

static void put_signs(const Lanes *lanes, ElementFunction *element) {
  uint64_t signs = 0;
  for (unsigned i = 0; i < lanes->count; i++)
    signs |= (uint64_t)(sign_extended(element(lanes, i), lanes->size) < 0) << i;
  lanes->cpu->registers[lanes->in->operands[0]] = signs & lanes->selected;
}

static void store_elements(const Lanes *lanes, ElementFunction *element) {
  const Address address = x86_address(lanes->cpu, lanes->in);
  for (unsigned i = 0; i < lanes->count; i++)
    if (lanes->selected >> i & 1)
      cpu_store(lanes->cpu, address + (Address)i * lanes->size, lanes->size, element(lanes, i));
}

static void put_elements(const Lanes *lanes, ElementFunction *element) {
  const Instruction *in = lanes->in;
  const Vector *old = vector_at(lanes->cpu, in->operands[0]);
  const uint64_t computed = lanes->operation == V_BLEND_BY_MASK && !x86_has_mode(in, MODE_ZEROING)
                                ? UINT64_MAX
                                : lanes->selected;
  Vector result = {{0}};
  const bool clears_rest = lanes->operation == V_LOW_ELEMENT && in->operands[1] == IN_MEMORY;
  if ((lanes->traits & IS_SCALAR) && !clears_rest)
    memcpy(&result, &lanes->a, 16);
  for (unsigned i = 0; i < lanes->count; i++) {
    const uint64_t kept = x86_has_mode(in, MODE_ZEROING) ? 0 : element_of(old, lanes->size, i);
    set_element(&result, lanes->size, i, computed >> i & 1 ? element(lanes, i) : kept);
  }
  x86_put_vector(lanes->cpu, in, in->operands[0], &result);
}

static void run(Cpu *cpu, const Instruction *in) {
  const VectorForm *form = x86_vector_form(x86_mnemonic(in));
  const unsigned target = in->operands[0];
  Lanes lanes = {.cpu = cpu,
                 .in = in,
                 .operation = form->operation,
                 .traits = form->traits,
                 .size = form->size ? form->size : in->operands[SIZE],
                 .from = form->from ? form->from : in->operands[SOURCE_SIZE],
                 .immediate = (uint8_t)in->immediate,
                 .selected = x86_selected(cpu, in)};
  lanes.count = element_count(&lanes);
  fetch_sources(&lanes, form);
  if (is_mask(target) || (form->traits & GATHERS_SIGNS))
    put_signs(&lanes, form->element);
  else if (is_general(target))
    cpu->registers[target] = truncated(form->element(&lanes, 0), lanes.size);
  else if (target == IN_MEMORY)
    store_elements(&lanes, form->element);
  else
    put_elements(&lanes, form->element);
}

// Unmasked, a whole vector needs no look at its elements.
static void copy(Cpu *cpu, const Instruction *in) {
  Vector vector;
  x86_get_vector(cpu, in, 1, &vector);
  const unsigned size = in->operands[SIZE];
  memset(vector.u8 + size, 0, VECTOR_SIZE - size);
  if (in->operands[0] == IN_MEMORY)
    cpu_write(cpu, x86_address(cpu, in), &vector, size);
  else
    x86_put_vector(cpu, in, in->operands[0], &vector);
}

Handler *x86_vector_handler(const Instruction *in) {
  const VectorForm *form = x86_vector_form(x86_mnemonic(in));
  if (!form->element || x86_operand_count(in) < 2)
    return NULL;
  const bool is_copy = form->operation == V_COPY && form->size == form->from && !form->traits;
  return is_copy && !in->operands[MASK] ? copy : run;
}
