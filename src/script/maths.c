// The functions of `math` for which libm gives other bits on other platforms.
#include "base/elementary.h"
#include "script/state.h"

static int give(lua_State *lua, double number) {
    lua_pushnumber(lua, number);
    return 1;
}

typedef struct SineAndCosine {
    double sine, cosine;
} SineAndCosine;

static SineAndCosine of_argument(lua_State *lua) {
    SineAndCosine both;
    elementary_sin_cos(luaL_checknumber(lua, 1), &both.sine, &both.cosine);
    return both;
}

static int sine(lua_State *lua) {
    return give(lua, of_argument(lua).sine);
}

static int cosine(lua_State *lua) {
    return give(lua, of_argument(lua).cosine);
}

static int tangent(lua_State *lua) {
    SineAndCosine both = of_argument(lua);
    return give(lua, both.sine / both.cosine);
}

// The other leg of a right triangle whose longest side is 1.
static double other_leg(double leg) {
    return sqrt((1 - leg) * (1 + leg));
}

static int arc_sine(lua_State *lua) {
    double leg = luaL_checknumber(lua, 1);
    return give(lua, elementary_atan2(leg, other_leg(leg)));
}

static int arc_cosine(lua_State *lua) {
    double leg = luaL_checknumber(lua, 1);
    return give(lua, elementary_atan2(other_leg(leg), leg));
}

static int arc_tangent(lua_State *lua) {
    return give(lua, elementary_atan2(luaL_checknumber(lua, 1), luaL_optnumber(lua, 2, 1)));
}

static int exponential(lua_State *lua) {
    return give(lua, elementary_exp(luaL_checknumber(lua, 1)));
}

// A whole power of the base gives a whole result, so that floor(log(1000, 10)) is 3.
static double logarithm_in_base(double number, double base) {
    double result = elementary_log(number) / elementary_log(base);
    double whole = round(result);
    if (!(fabs(result - whole) < 1e-9 && fabs(whole) <= DBL_MAX_EXP)) {
        return result;
    }
    double power = 1;
    for (int i = 0; i < (int)fabs(whole); i++) {
        power *= base;
    }
    return (whole < 0 ? 1 / power : power) == number ? whole : result;
}

static int logarithm(lua_State *lua) {
    double number = luaL_checknumber(lua, 1);
    return give(lua, lua_isnoneornil(lua, 2) ? elementary_log(number)
                                             : logarithm_in_base(number, luaL_checknumber(lua, 2)));
}

const luaL_Reg maths_functions[] = {
    {"sin", sine},        {"cos", cosine},      {"tan", tangent},
    {"asin", arc_sine},   {"acos", arc_cosine}, {"atan", arc_tangent},
    {"exp", exponential}, {"log", logarithm},   {NULL, NULL}};
