// Where among the placements each of a script's symbols points. All of these bound the same table:
//
//   .cmd : { first = .; KEEP(*(.cmd.*)) last = ABSOLUTE(.); }
//   start = ADDR(.cmd);  stop = ADDR(.cmd) + SIZEOF(.cmd);
//   begin = first;       count = (last - first) / 8;
//
// A size or a count stands for the end of what it measures, since the program stops there.
#include "command/gnu/layout.h"

typedef enum PointKind {
  POINT_NONE,
  POINT_ADDRESS,
  POINT_EXTENT
} PointKind;

typedef struct Point {
  PointKind kind;
  uint32_t gap;       // how many placements stand before it
  const char *output; // the output section that it belongs to, or NULL
  const char *orphan; // in place of those: an output section that no placement describes
  bool at_end;        // of the orphan
} Point;

typedef struct Resolver {
  Arena *arena;
  Layout *layout;
  Map outputs; // name -> the Point of its start, followed by that of its end
  Map symbols; // name -> Point
} Resolver;

static void index_outputs(Resolver *resolver) {
  for (uint32_t i = 0; i < resolver->layout->placements.count; i++) {
    const char *output = resolver->layout->placements.items[i].output;
    Point **ends = (Point **)map_slot_str(resolver->arena, &resolver->outputs, output);
    if (!*ends) {
      *ends = ARENA_ARRAY(resolver->arena, Point, 2);
      (*ends)[0] = (Point){POINT_ADDRESS, .gap = i, .output = output};
    }
    (*ends)[1] = (Point){POINT_EXTENT, .gap = i + 1, .output = output};
  }
}

static Point point_of_output(const Resolver *resolver, const char *name, bool at_end) {
  const Point *ends = map_get_str(&resolver->outputs, name);
  return ends ? ends[at_end]
              : (Point){at_end ? POINT_EXTENT : POINT_ADDRESS, .orphan = name, .at_end = at_end};
}

static Point as_kind(Point point, PointKind kind) {
  point.kind = kind;
  return point;
}

static Point combine(const Term *term, const Point *operands, Point dot) {
  const Point left = operands[0];
  const Point right = operands[term->operands - 1];
  if (term->kind == TERM_CHOOSE)
    return operands[1].kind ? operands[1] : right;
  if (term->kind == TERM_ALIGN || term->kind == TERM_ABSOLUTE)
    return term->kind == TERM_ALIGN && term->operands == 1 ? dot : left;
  if (term->kind == TERM_SUBTRACT && left.kind == POINT_ADDRESS && right.kind == POINT_ADDRESS)
    return as_kind(left, POINT_EXTENT);
  if (term->kind == TERM_ADD && left.kind && right.kind && left.kind != right.kind)
    return as_kind(left.kind == POINT_EXTENT ? left : right, POINT_ADDRESS);
  // Adding, masking or dividing by a number moves a bound by less than a placement.
  const bool is_arithmetic =
      term->kind == TERM_ADD || term->kind == TERM_SUBTRACT || term->kind == TERM_OTHER;
  return is_arithmetic && term->operands == 2 && !right.kind ? left : (Point){0};
}

static Point operand_point(const Resolver *resolver, const Term *term, Point dot) {
  if (term->kind == TERM_ADDR || term->kind == TERM_SIZEOF)
    return point_of_output(resolver, term->name, term->kind == TERM_SIZEOF);
  const Point *known =
      term->kind == TERM_SYMBOL ? map_get_str(&resolver->symbols, term->name) : NULL;
  return known ? *known : term->kind == TERM_DOT ? dot : (Point){0};
}

static void resolve(Resolver *resolver, const LayoutSymbol *symbol) {
  if (map_get_str(&resolver->symbols, symbol->name))
    return;
  const Point dot = {symbol->in_sections ? POINT_ADDRESS : POINT_NONE, .gap = symbol->gap,
                     .output = symbol->output};
  Point *stack = ARENA_ARRAY(resolver->arena, Point, symbol->value.count);
  size_t depth = 0;
  VEC_EACH (term, &symbol->value) {
    depth -= term->operands;
    Point *top = &stack[depth++];
    *top = term->operands > 0 ? combine(term, top, dot) : operand_point(resolver, term, dot);
  }
  if (stack->kind)
    *map_slot_str(resolver->arena, &resolver->symbols, symbol->name) = stack;
}

static Bound bound_of(const char *symbol, const Point *point, const Placement *placement) {
  return (Bound){symbol, !point->output                                ? BOUND_BETWEEN
                         : str_equal(point->output, placement->output) ? BOUND_INSIDE
                                                                       : BOUND_ELSEWHERE};
}

static void add_orphan_bound(Resolver *resolver, const char *symbol, const Point *point) {
  Placement **orphan =
      (Placement **)map_slot_str(resolver->arena, &resolver->layout->orphans, point->orphan);
  *orphan = *orphan ? *orphan : ARENA_NEW(resolver->arena, Placement);
  Bounds *bounds = point->at_end ? &(*orphan)->after : &(*orphan)->before;
  VEC_PUSH(resolver->arena, bounds, (Bound){symbol, BOUND_INSIDE});
}

static void add_bound(Resolver *resolver, const char *symbol, const Point *point) {
  Placement *placements = resolver->layout->placements.items;
  if (point->gap > 0) {
    Placement *earlier = &placements[point->gap - 1];
    VEC_PUSH(resolver->arena, &earlier->after, bound_of(symbol, point, earlier));
  }
  if (point->gap < resolver->layout->placements.count && point->kind == POINT_ADDRESS) {
    Placement *later = &placements[point->gap];
    VEC_PUSH(resolver->arena, &later->before, bound_of(symbol, point, later));
  }
}

static void add_load_symbol(Resolver *resolver, const LayoutSymbol *symbol) {
  const Term *term = symbol->value.count == 1 ? symbol->value.items : NULL;
  const Point *ends =
      term && term->kind == TERM_LOADADDR ? map_get_str(&resolver->outputs, term->name) : NULL;
  Placement *placements = resolver->layout->placements.items;
  if (ends && placements[ends[0].gap].run == placements[ends[1].gap - 1].run)
    VEC_PUSH(resolver->arena, &placements[ends[0].gap].load_symbols, symbol->name);
}

void layout_find_bounds(Arena *arena, Layout *layout, const LayoutSymbols *symbols) {
  Resolver resolver = {arena, layout, {0}, {0}};
  index_outputs(&resolver);
  // A symbol may be used above its assignment, so the list is gone through in both directions.
  VEC_EACH (symbol, symbols)
    resolve(&resolver, symbol);
  for (size_t i = symbols->count; i-- > 0;)
    resolve(&resolver, &symbols->items[i]);
  VEC_EACH (symbol, symbols) {
    resolve(&resolver, symbol);
    add_load_symbol(&resolver, symbol);
    const Point *point = map_get_str(&resolver.symbols, symbol->name);
    if (point && point->orphan)
      add_orphan_bound(&resolver, symbol->name, point);
    else if (point)
      add_bound(&resolver, symbol->name, point);
  }
}
