// The vector instructions that work element by element. The last arguments of every macro are
//   function, operation, sources, traits
// and the macro's name says which element sizes there are, as the mnemonic's last letters do.
#include "emulator/x86/vector.h"

// clang-format off
#define ROW(name, size, from, function, operation, sources, traits) \
  [MNEMONIC(name)] = {x86_##function, V_##operation, sources, size, from, traits}

// SSE has both spellings, AVX only the one with a V.
#define SSE_SIZES(name, ...) ROW(name, __VA_ARGS__), ROW(V##name, __VA_ARGS__)
#define AVX_SIZES(name, ...) ROW(V##name, __VA_ARGS__)
#define SSE(name, size, ...) SSE_SIZES(name, size, size, __VA_ARGS__)
#define AVX(name, size, ...) AVX_SIZES(name, size, size, __VA_ARGS__)

#define BW(SET, name, ...) SET(name##B, 1, __VA_ARGS__), SET(name##W, 2, __VA_ARGS__)
#define WD(SET, name, ...) SET(name##W, 2, __VA_ARGS__), SET(name##D, 4, __VA_ARGS__)
#define DQ(SET, name, ...) SET(name##D, 4, __VA_ARGS__), SET(name##Q, 8, __VA_ARGS__)
#define WDQ(SET, name, ...) WD(SET, name, __VA_ARGS__), SET(name##Q, 8, __VA_ARGS__)
#define BWD(SET, name, ...) BW(SET, name, __VA_ARGS__), SET(name##D, 4, __VA_ARGS__)
#define BWDQ(SET, name, ...) BW(SET, name, __VA_ARGS__), DQ(SET, name, __VA_ARGS__)
#define BWD_AND_Q(name, ...) BWD(SSE, name, __VA_ARGS__), AVX(name##Q, 8, __VA_ARGS__)
#define PACKED(SET, name, ...) SET(name##PS, 4, __VA_ARGS__), SET(name##PD, 8, __VA_ARGS__)
#define SCALAR(SET, name, function, operation, sources, traits) \
  SET(name##SS, 4, function, operation, sources, (traits) | IS_SCALAR), \
  SET(name##SD, 8, function, operation, sources, (traits) | IS_SCALAR)
#define FLOATS(SET, name, ...) PACKED(SET, name, __VA_ARGS__), SCALAR(SET, name, __VA_ARGS__)

#define LOGIC(name, operation) SSE(P##name, 8, lanewise, operation, 2, 0), \
  DQ(AVX, P##name, lanewise, operation, 2, 0), PACKED(SSE, name, lanewise, operation, 2, 0)
#define UNPACK(name, ...) SSE(PUNPCK##name##BW, 1, __VA_ARGS__), SSE(PUNPCK##name##WD, 2, __VA_ARGS__), \
  SSE(PUNPCK##name##DQ, 4, __VA_ARGS__), SSE(PUNPCK##name##QDQ, 8, __VA_ARGS__), \
  PACKED(SSE, UNPCK##name, __VA_ARGS__)
#define WIDEN(name, ...) SSE_SIZES(name##BW, 2, 1, __VA_ARGS__), SSE_SIZES(name##BD, 4, 1, __VA_ARGS__), \
  SSE_SIZES(name##BQ, 8, 1, __VA_ARGS__), SSE_SIZES(name##WD, 4, 2, __VA_ARGS__), \
  SSE_SIZES(name##WQ, 8, 2, __VA_ARGS__), SSE_SIZES(name##DQ, 8, 4, __VA_ARGS__)
#define NARROW(name, ...) AVX_SIZES(name##WB, 1, 2, __VA_ARGS__), AVX_SIZES(name##DB, 1, 4, __VA_ARGS__), \
  AVX_SIZES(name##QB, 1, 8, __VA_ARGS__), AVX_SIZES(name##DW, 2, 4, __VA_ARGS__), \
  AVX_SIZES(name##QW, 2, 8, __VA_ARGS__), AVX_SIZES(name##QD, 4, 8, __VA_ARGS__)
#define PARTS_OF(name, ...) AVX(name##128, 8, __VA_ARGS__), AVX(name##32X4, 4, __VA_ARGS__), \
  AVX(name##32X8, 4, __VA_ARGS__), AVX(name##64X2, 8, __VA_ARGS__), AVX(name##64X4, 8, __VA_ARGS__)
#define PARTS(name, ...) PARTS_OF(name##I, __VA_ARGS__), PARTS_OF(name##F, __VA_ARGS__)
#define TABLES(name, ...) BWDQ(AVX, name, __VA_ARGS__), PACKED(AVX, name, __VA_ARGS__)
#define FUSED(KINDS, name, traits) KINDS(AVX, name##132, fused, 132, 3, traits), \
  KINDS(AVX, name##213, fused, 213, 3, traits), KINDS(AVX, name##231, fused, 231, 3, traits), \
  KINDS(AVX, name, fused, 123, 3, traits)
#define TO_INTEGERS(name, operation) \
  SSE_SIZES(name##SS2SI, 0, 4, converted, operation, 1, IS_SIGNED | IS_SCALAR), \
  SSE_SIZES(name##SD2SI, 0, 8, converted, operation, 1, IS_SIGNED | IS_SCALAR), \
  AVX_SIZES(name##SS2USI, 0, 4, converted, operation, 1, IS_SCALAR), \
  AVX_SIZES(name##SD2USI, 0, 8, converted, operation, 1, IS_SCALAR), \
  SSE_SIZES(name##PS2DQ, 4, 4, converted, operation, 1, IS_SIGNED), \
  SSE_SIZES(name##PD2DQ, 4, 8, converted, operation, 1, IS_SIGNED), \
  AVX_SIZES(name##PS2QQ, 8, 4, converted, operation, 1, IS_SIGNED), \
  AVX_SIZES(name##PD2QQ, 8, 8, converted, operation, 1, IS_SIGNED), \
  AVX_SIZES(name##PS2UDQ, 4, 4, converted, operation, 1, 0), \
  AVX_SIZES(name##PD2UDQ, 4, 8, converted, operation, 1, 0), \
  AVX_SIZES(name##PS2UQQ, 8, 4, converted, operation, 1, 0), \
  AVX_SIZES(name##PD2UQQ, 8, 8, converted, operation, 1, 0)
#define FROM_INTEGERS(SET, name, traits) \
  SET(name##SI2SS, 4, 0, converted, FROM_INTEGER, 2, (traits) | IS_SCALAR), \
  SET(name##SI2SD, 8, 0, converted, FROM_INTEGER, 2, (traits) | IS_SCALAR), \
  SET(name##DQ2PS, 4, 4, converted, FROM_INTEGER, 1, traits), \
  SET(name##DQ2PD, 8, 4, converted, FROM_INTEGER, 1, traits), \
  AVX_SIZES(name##QQ2PS, 4, 8, converted, FROM_INTEGER, 1, traits), \
  AVX_SIZES(name##QQ2PD, 8, 8, converted, FROM_INTEGER, 1, traits)

static const VectorForm FORMS[ZYDIS_MNEMONIC_MAX_VALUE + 1] = {
    // Integer arithmetic
    BWDQ(SSE, PADD, lanewise, ADD, 2, 0),
    BWDQ(SSE, PSUB, lanewise, SUBTRACT, 2, 0),
    BW(SSE, PADDS, lanewise, ADD_SATURATED, 2, IS_SIGNED),
    BW(SSE, PADDUS, lanewise, ADD_SATURATED, 2, 0),
    BW(SSE, PSUBS, lanewise, SUBTRACT_SATURATED, 2, IS_SIGNED),
    BW(SSE, PSUBUS, lanewise, SUBTRACT_SATURATED, 2, 0),
    WD(SSE, PHADD, lanewise, ADD, 2, IS_HORIZONTAL),
    WD(SSE, PHSUB, lanewise, SUBTRACT, 2, IS_HORIZONTAL),
    SSE(PHADDSW, 2, lanewise, ADD_SATURATED, 2, IS_HORIZONTAL | IS_SIGNED),
    SSE(PHSUBSW, 2, lanewise, SUBTRACT_SATURATED, 2, IS_HORIZONTAL | IS_SIGNED),
    WD(SSE, PMULL, lanewise, MULTIPLY, 2, 0),
    AVX(PMULLQ, 8, lanewise, MULTIPLY, 2, 0),
    SSE(PMULHW, 2, lanewise, MULTIPLY_HIGH, 2, IS_SIGNED),
    SSE(PMULHUW, 2, lanewise, MULTIPLY_HIGH, 2, 0),
    SSE(PMULHRSW, 2, lanewise, MULTIPLY_ROUNDED, 2, IS_SIGNED),
    SSE(PMULDQ, 8, lanewise, MULTIPLY_HALVES, 2, IS_SIGNED),
    SSE(PMULUDQ, 8, lanewise, MULTIPLY_HALVES, 2, 0),
    BWD_AND_Q(PMINS, lanewise, MINIMUM, 2, IS_SIGNED),
    BWD_AND_Q(PMINU, lanewise, MINIMUM, 2, 0),
    BWD_AND_Q(PMAXS, lanewise, MAXIMUM, 2, IS_SIGNED),
    BWD_AND_Q(PMAXU, lanewise, MAXIMUM, 2, 0),
    BWD_AND_Q(PABS, lanewise, ABSOLUTE, 1, IS_SIGNED),
    BW(SSE, PAVG, lanewise, AVERAGE, 2, 0),
    BWD(SSE, PSIGN, lanewise, APPLY_SIGN, 2, IS_SIGNED),
    BWDQ(AVX, POPCNT, lanewise, COUNT_ONES, 1, 0),
    DQ(AVX, PLZCNT, lanewise, COUNT_ZEROS, 1, 0),
    SSE(PMADDWD, 4, combined, MULTIPLY_ADD, 2, 0),
    SSE(PMADDUBSW, 2, combined, MULTIPLY_ADD, 2, 0),
    AVX_SIZES(PDPWSSD, 4, 2, combined, ACCUMULATE, 3, 0),
    AVX_SIZES(PDPBUSD, 4, 1, combined, ACCUMULATE, 3, 0),
    SSE(PSADBW, 8, combined, SUM_DIFFERENCES, 2, 0),
    SSE(MPSADBW, 2, combined, SLIDING_DIFFERENCES, 3, 0),
    SSE(PHMINPOSUW, 2, combined, LEAST, 1, 0),
    SSE(PCLMULQDQ, 8, combined, CARRYLESS, 3, 0),

    // Logic, comparisons and shifts
    LOGIC(AND, AND), LOGIC(ANDN, AND_NOT), LOGIC(OR, OR), LOGIC(XOR, XOR),
    DQ(AVX, PTERNLOG, lanewise, TERNARY, 4, 0),
    BWDQ(SSE, PCMPEQ, comparison, EQUAL, 2, 0),
    BWDQ(SSE, PCMPGT, comparison, GREATER, 2, IS_SIGNED),
    BWDQ(AVX, PCMP, comparison, COMPARE, 3, IS_SIGNED),
    BWDQ(AVX, PCMPU, comparison, COMPARE, 3, 0),
    BWDQ(AVX, PTESTM, comparison, ANY_COMMON, 2, 0),
    BWDQ(AVX, PTESTNM, comparison, NONE_COMMON, 2, 0),
    WDQ(SSE, PSLL, shift, LEFT, 2, 0),
    WDQ(SSE, PSRL, shift, RIGHT, 2, 0),
    WD(SSE, PSRA, shift, RIGHT, 2, IS_SIGNED),
    AVX(PSRAQ, 8, shift, RIGHT, 2, IS_SIGNED),
    WDQ(AVX, PSLLV, shift, LEFT, 2, IS_VARIABLE),
    WDQ(AVX, PSRLV, shift, RIGHT, 2, IS_VARIABLE),
    WDQ(AVX, PSRAV, shift, RIGHT, 2, IS_VARIABLE | IS_SIGNED),
    DQ(AVX, PROL, shift, ROTATE_LEFT, 2, 0),
    DQ(AVX, PROR, shift, ROTATE_RIGHT, 2, 0),
    DQ(AVX, PROLV, shift, ROTATE_LEFT, 2, IS_VARIABLE),
    DQ(AVX, PRORV, shift, ROTATE_RIGHT, 2, IS_VARIABLE),

    // Moves
    PACKED(SSE, MOVA, moved, COPY, 1, 0),
    PACKED(SSE, MOVU, moved, COPY, 1, 0),
    PACKED(SSE, MOVNT, moved, COPY, 1, 0),
    SSE(MOVDQA, 8, moved, COPY, 1, 0), SSE(MOVDQU, 8, moved, COPY, 1, 0),
    SSE(MOVNTDQ, 8, moved, COPY, 1, 0), SSE(MOVNTDQA, 8, moved, COPY, 1, 0),
    SSE(LDDQU, 8, moved, COPY, 1, 0),
    AVX(MOVDQA32, 4, moved, COPY, 1, 0), AVX(MOVDQA64, 8, moved, COPY, 1, 0),
    AVX(MOVDQU8, 1, moved, COPY, 1, 0), AVX(MOVDQU16, 2, moved, COPY, 1, 0),
    AVX(MOVDQU32, 4, moved, COPY, 1, 0), AVX(MOVDQU64, 8, moved, COPY, 1, 0),
    SSE_SIZES(MOVD, 4, 16, moved, LOW_ELEMENT, 1, 0),
    SSE_SIZES(MOVQ, 8, 16, moved, LOW_ELEMENT, 1, 0),
    SCALAR(SSE, MOV, moved, LOW_ELEMENT, 2, 0),
    SSE(MOVLPS, 8, moved, INSERT, 2, 0), SSE(MOVLPD, 8, moved, INSERT, 2, 0),
    SSE(MOVHPS, 8, moved, HIGH_HALF, 2, 0), SSE(MOVHPD, 8, moved, HIGH_HALF, 2, 0),
    SSE(MOVLHPS, 8, moved, HIGH_HALF, 2, 0), SSE(MOVHLPS, 8, moved, HIGH_TO_LOW, 2, 0),
    SSE(MOVDDUP, 8, moved, EVEN, 1, 0), SSE(MOVSLDUP, 4, moved, EVEN, 1, 0),
    SSE(MOVSHDUP, 4, moved, ODD, 1, 0),
    WIDEN(PMOVZX, moved, COPY, 1, 0),
    WIDEN(PMOVSX, moved, COPY, 1, IS_SIGNED),
    NARROW(PMOV, moved, COPY, 1, 0),
    NARROW(PMOVS, moved, SATURATE, 1, IS_SIGNED),
    NARROW(PMOVUS, moved, SATURATE, 1, 0),
    SSE(PACKSSWB, 1, combined, PACK, 2, IS_SIGNED), SSE(PACKUSWB, 1, combined, PACK, 2, 0),
    SSE(PACKSSDW, 2, combined, PACK, 2, IS_SIGNED), SSE(PACKUSDW, 2, combined, PACK, 2, 0),
    SSE(PMOVMSKB, 1, moved, COPY, 1, GATHERS_SIGNS),
    PACKED(SSE, MOVMSK, moved, COPY, 1, GATHERS_SIGNS),
    AVX(PMOVB2M, 1, moved, COPY, 1, GATHERS_SIGNS), AVX(PMOVW2M, 2, moved, COPY, 1, GATHERS_SIGNS),
    AVX(PMOVD2M, 4, moved, COPY, 1, GATHERS_SIGNS), AVX(PMOVQ2M, 8, moved, COPY, 1, GATHERS_SIGNS),
    BWDQ(AVX, PMOVM2, moved, SPREAD_MASK, 1, 0),

    // Broadcasts, insertions and blends. IS_VARIABLE: the part is as large as its operand
    BWDQ(AVX, PBROADCAST, moved, REPEAT, 1, 0),
    AVX(BROADCASTSS, 4, moved, REPEAT, 1, 0), AVX(BROADCASTSD, 8, moved, REPEAT, 1, 0),
    PARTS(BROADCAST, moved, REPEAT, 1, IS_VARIABLE),
    AVX(BROADCASTI32X2, 4, moved, REPEAT_PAIR, 1, 0), AVX(BROADCASTF32X2, 4, moved, REPEAT_PAIR, 1, 0),
    BWDQ(SSE, PINSR, moved, INSERT, 3, 0),
    PARTS(INSERT, moved, INSERT, 3, IS_VARIABLE),
    SSE(INSERTPS, 4, moved, INSERT_SINGLE, 3, 0),
    BWDQ(SSE, PEXTR, moved, EXTRACT, 2, 0),
    SSE(EXTRACTPS, 4, moved, EXTRACT, 2, 0),
    PARTS(EXTRACT, moved, EXTRACT, 2, 0),
    SSE(PBLENDW, 2, moved, BLEND, 3, 0), AVX(PBLENDD, 4, moved, BLEND, 3, 0),
    PACKED(SSE, BLEND, moved, BLEND, 3, 0),
    SSE(PBLENDVB, 1, moved, BLEND_BY_SIGN, 3, 0),
    PACKED(SSE, BLENDV, moved, BLEND_BY_SIGN, 3, 0),
    BWDQ(AVX, PBLENDM, moved, BLEND_BY_MASK, 2, 0),
    PACKED(AVX, BLENDM, moved, BLEND_BY_MASK, 2, 0),

    // Shuffles
    UNPACK(L, shuffled, UNPACK_LOW, 2, 0),
    UNPACK(H, shuffled, UNPACK_HIGH, 2, 0),
    SSE(PSHUFD, 4, shuffled, SHUFFLE, 2, 0),
    PACKED(AVX, PERMIL, shuffled, SHUFFLE, 2, 0),
    SSE(PSHUFLW, 2, shuffled, SHUFFLE_LOW, 2, 0), SSE(PSHUFHW, 2, shuffled, SHUFFLE_HIGH, 2, 0),
    PACKED(SSE, SHUF, shuffled, SHUFFLE_TWO, 3, 0),
    SSE(PSHUFB, 1, shuffled, SHUFFLE_BYTES, 2, 0),
    SSE(PSLLDQ, 1, shuffled, BYTES_LEFT, 2, 0), SSE(PSRLDQ, 1, shuffled, BYTES_RIGHT, 2, 0),
    SSE(PALIGNR, 1, shuffled, ALIGN_BYTES, 3, 0),
    TABLES(PERM, permuted, PERMUTE, 2, 0),
    TABLES(PERMT2, permuted, PERMUTE_TWO, 3, 0),
    TABLES(PERMI2, permuted, PERMUTE_OVER_INDEX, 3, 0),
    AVX(PERM2I128, 8, permuted, PERMUTE_HALVES, 3, 0), AVX(PERM2F128, 8, permuted, PERMUTE_HALVES, 3, 0),
    AVX(SHUFI32X4, 4, permuted, PERMUTE_QUARTERS, 3, 0), AVX(SHUFF32X4, 4, permuted, PERMUTE_QUARTERS, 3, 0),
    AVX(SHUFI64X2, 8, permuted, PERMUTE_QUARTERS, 3, 0), AVX(SHUFF64X2, 8, permuted, PERMUTE_QUARTERS, 3, 0),
    DQ(AVX, ALIGN, permuted, ALIGN, 3, 0),

    // Floating point. IS_VARIABLE: the immediate also says how many bits of fraction to keep
    FLOATS(SSE, ADD, float, ADD, 2, 0),
    FLOATS(SSE, SUB, float, SUBTRACT, 2, 0),
    FLOATS(SSE, MUL, float, MULTIPLY, 2, 0),
    FLOATS(SSE, DIV, float, DIVIDE, 2, 0),
    FLOATS(SSE, MIN, float, MINIMUM, 2, 0),
    FLOATS(SSE, MAX, float, MAXIMUM, 2, 0),
    FLOATS(SSE, CMP, float, COMPARE, 3, 0),
    PACKED(SSE, SQRT, float, SQUARE_ROOT, 1, 0), SCALAR(SSE, SQRT, float, SQUARE_ROOT, 2, 0),
    PACKED(SSE, ROUND, float, ROUND, 2, 0), SCALAR(SSE, ROUND, float, ROUND, 3, 0),
    PACKED(AVX, RNDSCALE, float, ROUND, 2, IS_VARIABLE), SCALAR(AVX, RNDSCALE, float, ROUND, 3, IS_VARIABLE),
    PACKED(SSE, HADD, float, ADD, 2, IS_HORIZONTAL),
    PACKED(SSE, HSUB, float, SUBTRACT, 2, IS_HORIZONTAL),
    PACKED(SSE, ADDSUB, float, ALTERNATE, 2, 0),
    PACKED(SSE, DP, float, DOT_PRODUCT, 3, 0),
    FUSED(FLOATS, FMADD, 0),
    FUSED(FLOATS, FMSUB, SUBTRACTS_EVEN | SUBTRACTS_ODD),
    FUSED(FLOATS, FNMADD, NEGATES_PRODUCT),
    FUSED(FLOATS, FNMSUB, NEGATES_PRODUCT | SUBTRACTS_EVEN | SUBTRACTS_ODD),
    FUSED(PACKED, FMADDSUB, SUBTRACTS_EVEN),
    FUSED(PACKED, FMSUBADD, SUBTRACTS_ODD),

    // Conversions
    TO_INTEGERS(CVT, TO_INTEGER),
    TO_INTEGERS(CVTT, TRUNCATE),
    FROM_INTEGERS(SSE_SIZES, CVT, IS_SIGNED),
    FROM_INTEGERS(AVX_SIZES, CVTU, 0),
    SSE_SIZES(CVTSS2SD, 8, 4, converted, RESIZE, 2, IS_SCALAR),
    SSE_SIZES(CVTSD2SS, 4, 8, converted, RESIZE, 2, IS_SCALAR),
    SSE_SIZES(CVTPS2PD, 8, 4, converted, RESIZE, 1, 0),
    SSE_SIZES(CVTPD2PS, 4, 8, converted, RESIZE, 1, 0),
    AVX_SIZES(CVTPH2PS, 4, 2, converted, RESIZE, 1, 0),
    AVX_SIZES(CVTPS2PH, 2, 4, converted, RESIZE, 2, 0)};
// clang-format on

const VectorForm *x86_vector_form(ZydisMnemonic mnemonic) {
  return &FORMS[(size_t)mnemonic < COUNT_OF(FORMS) ? mnemonic : MNEMONIC(INVALID)];
}
