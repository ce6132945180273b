// `build.rs` puts this before each of Luau's source files.
#pragma once

#include <cmath>
#include <math.h>
#include <stddef.h>

// Each system's C library rounds these in its own way, so Luau calls those of `math.rs`.
#define PLAYTEST_MATH(name, ...) \
    extern "C" double playtest_##name(__VA_ARGS__); \
    namespace std { using ::playtest_##name; }
PLAYTEST_MATH(acos, double)
PLAYTEST_MATH(asin, double)
PLAYTEST_MATH(atan, double)
PLAYTEST_MATH(cos, double)
PLAYTEST_MATH(cosh, double)
PLAYTEST_MATH(exp, double)
PLAYTEST_MATH(log, double)
PLAYTEST_MATH(log10, double)
PLAYTEST_MATH(log2, double)
PLAYTEST_MATH(sin, double)
PLAYTEST_MATH(sinh, double)
PLAYTEST_MATH(tan, double)
PLAYTEST_MATH(tanh, double)
PLAYTEST_MATH(atan2, double, double)
PLAYTEST_MATH(pow, double, double)
#define acos playtest_acos
#define asin playtest_asin
#define atan playtest_atan
#define cos playtest_cos
#define cosh playtest_cosh
#define exp playtest_exp
#define log playtest_log
#define log10 playtest_log10
#define log2 playtest_log2
#define sin playtest_sin
#define sinh playtest_sinh
#define tan playtest_tan
#define tanh playtest_tanh
#define atan2 playtest_atan2
#define pow playtest_pow

// The offsets that `layout.rs` relies on. The code generator is built with these headers in reach.
#if __has_include("lstate.h")
#include "lstate.h"
static_assert(sizeof(TValue) == 16 && offsetof(TValue, tt) == 12);
static_assert(sizeof(LuaNode) == 32 && offsetof(LuaNode, key) == 16);
static_assert(offsetof(LuaTable, readonly) == 4 && offsetof(LuaTable, lsizenode) == 6);
static_assert(offsetof(LuaTable, sizearray) == 8 && sizeof(LuaTable) == 48);
static_assert(offsetof(LuaTable, array) == 24 && offsetof(LuaTable, node) == 32);
static_assert(offsetof(TString, hash) == 16 && offsetof(TString, len) == 20);
static_assert(offsetof(TString, data) == 24);
static_assert(offsetof(lua_State, top) == 8 && offsetof(lua_State, base) == 16);
static_assert(offsetof(lua_State, global) == 24);
static_assert(offsetof(Closure, c.upvals) == 48);
#endif

#if __has_include("Luau/SharedCodeAllocator.h")
#include "native.h"
#endif
