// Arithmetic on the lanes of a vector. A LaneForm describes an instruction by its parts: which
// lanes meet (the shape), what is done to them, and how the result is rounded, accumulated and
// saturated. `uabal`, for one, is LANE_DISTANCE in SHAPE_LONG with LANE_ACCUMULATES. Scalar
// floating point is the case of one lane.
#ifndef REGAUDIT_EMULATOR_RISC_LANES_H
#define REGAUDIT_EMULATOR_RISC_LANES_H

#include "emulator/processor.h"
#include "emulator/risc/floats.h"

typedef union Quad {
  uint64_t halves[2];
  uint8_t bytes[16];
} Quad;

// `a` and `b` are lanes of the two sources, and `old` one of the accumulator.
typedef enum LaneOperation {
  LANE_NONE, // not interpreted
  // Of bits
  LANE_FIRST,
  LANE_SECOND,
  LANE_NOT,
  LANE_AND,
  LANE_AND_NOT,
  LANE_OR,
  LANE_OR_NOT,
  LANE_XOR,
  LANE_XOR_BOTH,    // a ^ b ^ old
  LANE_XOR_CLEARED, // a ^ (b & ~old)
  LANE_SELECT,
  LANE_INSERT_IF_SET,
  LANE_INSERT_IF_CLEAR,
  LANE_INSERT_SHIFTED,
  LANE_LEADING_ZEROS,
  LANE_LEADING_SIGNS,
  LANE_COUNT_ONES,
  LANE_REVERSE_BITS,
  // Of integers
  LANE_ADD,
  LANE_SUBTRACT,
  LANE_MULTIPLY,
  LANE_DOUBLED_PRODUCT,
  LANE_MAXIMUM,
  LANE_MINIMUM,
  LANE_DISTANCE,
  LANE_ABSOLUTE,
  LANE_NEGATE,
  LANE_SHIFT, // left by the signed low byte of b
  LANE_TEST,
  LANE_COMPARE, // all ones if their FloatOrder is among LaneForm.detail
  // Of floating-point numbers
  LANE_FLOAT, // the FloatOperation in LaneForm.detail
  LANE_FLOAT_FUSED,
  LANE_FLOAT_DISTANCE,
  LANE_FLOAT_COMPARE,
  LANE_FLOAT_COMPARE_SIZES,
  LANE_FLOAT_ABSOLUTE,
  LANE_FLOAT_NEGATE,
  LANE_FLOAT_ROOT,
  LANE_FLOAT_ROUND, // by the Rounding in LaneForm.detail
  LANE_FLOAT_RESIZE,
  LANE_FLOAT_TO_FIXED, // likewise, and with b bits of fraction
  LANE_FLOAT_FROM_FIXED
} LaneOperation;

// Where the operands of result lane i are. A wide lane has twice LaneForm.bits.
typedef enum LaneShape {
  SHAPE_SAME,
  SHAPE_PAIRS,  // lanes 2i and 2i + 1 of both sources in a row
  SHAPE_ACROSS, // all lanes of the first source, for one result
  SHAPE_ZIP,    // these five only move lanes, as LaneForm.detail says: which half,
  SHAPE_UNZIP,
  SHAPE_TRANSPOSE,
  SHAPE_EXTRACT,     // from which lane on,
  SHAPE_REVERSE,     // or in groups of one more than this
  SHAPE_NARROW,      // both sources are wide
  SHAPE_LONG,        // from here on the result is wide
  SHAPE_WIDE,        // and so is the first source
  SHAPE_PAIRS_LONG,  // of the first source alone
  SHAPE_ACROSS_LONG, //
  SHAPE_DOT          // four bytes of each source, for a lane of 32 bits
} LaneShape;

typedef enum LaneFlag {
  LANE_SIGNED = 1 << 0, // the sources
  LANE_SATURATES = 1 << 1,
  LANE_UNSIGNED_RESULT = 1 << 2,
  LANE_ROUNDS = 1 << 3, // in shifting right
  LANE_HALVES = 1 << 4,
  LANE_HIGH_HALF = 1 << 5,
  LANE_NEGATES = 1 << 6, // the result, before it is accumulated
  LANE_ACCUMULATES = 1 << 7,
  LANE_NEGATES_OLD = 1 << 8,
  LANE_IMMEDIATE = 1 << 9, // b is LaneForm.immediate
  LANE_INDEXED = 1 << 10   // b is the lane with that number
} LaneFlag;

enum {
  IF_LESS = 1 << FLOAT_LESS,
  IF_EQUAL = 1 << FLOAT_EQUAL,
  IF_GREATER = 1 << FLOAT_GREATER
};

typedef struct LaneForm {
  uint8_t operation; // a LaneOperation
  uint8_t shape;     // a LaneShape
  uint16_t flags;    // of LaneFlag
  uint8_t detail;
  uint8_t bits;
  uint8_t count; // of result lanes; of source lanes where there is one result
  int64_t immediate;
} LaneForm;

// The bits of ARM's FPCR and FPSCR that change a result.
enum {
  CONTROL_ROUNDING = 3 << 22,
  CONTROL_FLUSH = 1 << 24,
  CONTROL_DEFAULT_NAN = 1 << 25
};

// With a rounding mode other than to nearest, the running instruction's result is unknown.
FloatMode float_mode_under(Cpu *cpu, uint64_t control, unsigned bits);

uint64_t lane_get(const Quad *vector, unsigned bits, unsigned index);
void lane_set(Quad *vector, unsigned bits, unsigned index, uint64_t value);

// One lane of integers, as an atomic instruction needs it.
uint64_t lane_operate(LaneOperation operation, unsigned bits, bool is_signed, uint64_t a,
                      uint64_t b);

typedef struct LaneSources {
  Quad first, second, old;
  uint64_t control;
} LaneSources;

// Lanes beyond the form's count are zero.
Quad lanes_apply(Cpu *cpu, const LaneForm *form, const LaneSources *sources);

// Sets the count for vectors of `width` bits, or for a scalar if that is 0. False if the form is
// not interpreted, or has no such lanes.
bool lanes_fit(LaneForm *form, unsigned width);

bool lanes_read_first(const LaneForm *form);
bool lanes_read_second(const LaneForm *form);
bool lanes_read_old(const LaneForm *form);

// A form takes the place of an instruction's immediate and displacement.
void lanes_save(Instruction *instruction, const LaneForm *form);
LaneForm lanes_restore(const Instruction *instruction);

#endif
