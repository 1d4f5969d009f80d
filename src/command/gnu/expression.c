// Evaluating an expression on a stack. A linker reads only the chosen side of a choice, so each
// value carries the list of the symbols that went into it.
#include "command/gnu/expression.h"

typedef struct Read {
  const char *symbol;
  struct Read *next;
} Read;

typedef struct Value {
  bool is_constant;
  uint64_t number;
  const char *alias_of;
  Read *first;
  Read *last;
} Value;

const char *expression_symbol(const Expression *expression) {
  return expression->count == 1 && expression->items[0].kind == TERM_SYMBOL
             ? expression->items[0].name
             : NULL;
}

static Value constant(uint64_t number) {
  return (Value){.is_constant = true, .number = number};
}

static Value with_reads_of(Value value, const Value *other) {
  if (!other->first)
    return value;
  *(value.last ? &value.last->next : &value.first) = other->first;
  value.last = other->last;
  return value;
}

static Value symbol_value(Arena *arena, const char *symbol, const SymbolFacts *facts) {
  const uint64_t *number = facts->constant(facts->context, symbol);
  Value value = number ? constant(*number) : (Value){0};
  value.alias_of = symbol;
  value.first = value.last = ARENA_NEW(arena, Read);
  value.first->symbol = symbol;
  return value;
}

static Value calculate(TermKind kind, uint64_t left, uint64_t right) {
  switch (kind) {
  case TERM_ABSOLUTE:
    return constant(left);
  case TERM_NOT:
    return constant(!left);
  case TERM_ADD:
    return constant(left + right);
  case TERM_SUBTRACT:
    return constant(left - right);
  case TERM_EQUAL:
    return constant(left == right);
  case TERM_UNEQUAL:
    return constant(left != right);
  case TERM_LESS:
    return constant(left < right);
  case TERM_LESS_OR_EQUAL:
    return constant(left <= right);
  case TERM_GREATER:
    return constant(left > right);
  case TERM_GREATER_OR_EQUAL:
    return constant(left >= right);
  case TERM_AND:
    return constant(left && right);
  case TERM_OR:
    return constant(left || right);
  default:
    return (Value){0};
  }
}

static bool decides(TermKind kind, const Value *side) {
  return side->is_constant && kind == (side->number ? TERM_OR : TERM_AND);
}

static Value operate(const Term *term, const Value *operands, const SymbolFacts *facts) {
  const Value *left = &operands[0];
  const Value *right = &operands[term->operands - 1];
  if (term->kind == TERM_CHOOSE)
    return with_reads_of(left->is_constant ? operands[left->number ? 1 : 2] : (Value){0}, left);
  Value result = {0};
  if (decides(term->kind, left) || decides(term->kind, right))
    result = constant(term->kind == TERM_OR);
  else if (left->is_constant && right->is_constant)
    result = calculate(term->kind, left->number, right->number);
  const uint32_t read = facts->short_circuits && decides(term->kind, left) ? 1 : term->operands;
  for (uint32_t i = 0; i < read; i++)
    result = with_reads_of(result, &operands[i]);
  return result;
}

Evaluation expression_evaluate(Arena *arena, const Expression *expression,
                               const SymbolFacts *facts) {
  Value *stack = ARENA_ARRAY(arena, Value, expression->count);
  size_t depth = 0;
  VEC_EACH (term, expression) {
    depth -= term->operands;
    Value *top = &stack[depth++];
    if (term->operands > 0)
      *top = operate(term, top, facts);
    else if (term->kind == TERM_SYMBOL)
      *top = symbol_value(arena, term->name, facts);
    else if (term->kind == TERM_DEFINED)
      *top = constant(facts->is_defined(facts->context, term->name));
    else
      *top = term->kind == TERM_NUMBER ? constant(term->number) : (Value){0};
  }
  Evaluation evaluation = {stack->is_constant, stack->number, stack->alias_of, {0}};
  for (const Read *read = stack->first; read; read = read->next)
    VEC_PUSH(arena, &evaluation.reads, read->symbol);
  return evaluation;
}
