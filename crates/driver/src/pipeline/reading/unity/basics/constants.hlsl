// Core RP's constants for a library that includes no header, and so may declare these names itself.

#ifndef PI
static const float PI = 3.14159265359;
#endif
static const float TWO_PI = 6.28318530718;
static const float FOUR_PI = 12.56637061436;
static const float HALF_PI = 1.57079632679;
static const float INV_PI = 0.31830988618;
static const float INV_TWO_PI = 0.15915494309;
static const float INV_FOUR_PI = 0.07957747155;
static const float INV_HALF_PI = 0.63661977237;
static const float FLT_EPS = 5.960464478e-8;
static const float FLT_MIN = 1.175494351e-38;
static const float FLT_MAX = 3.402823466e38;
static const float HALF_EPS = 4.8828125e-4;
static const float HALF_MIN = 6.103515625e-5;
static const float HALF_MAX = 65504.0;
