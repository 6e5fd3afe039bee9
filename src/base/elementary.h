// Elementary functions that give the same bits on every platform, as libm's do not. They use only
// operations that IEEE 754 rounds exactly, and are within a few units in the last place.
#ifndef BAKE_BASE_ELEMENTARY_H
#define BAKE_BASE_ELEMENTARY_H

// Past a million radians the error grows to that of the angle's own last digit.
void elementary_sin_cos(double radians, double *sine, double *cosine);
// Turns the sine and cosine of an angle into those of the angle plus `count` right angles.
void add_quarter_turns(int count, double *sine, double *cosine);
double elementary_atan2(double y, double x);
double elementary_exp(double x);
double elementary_log(double x);

#endif
