/* A block with a backslash at a line's end \
#error not code
*/

// A path: C:\shaders\ .
/* stars *\/ and "quotes" // and slashes \*/
float first() { return 1; } // beside */ it
struct S
{
    // <!-- </script> ${x} `y`
    float v; /* ends in a backslash \*/
    float w;
};
float second()
{
    /* above a local \*/
    float two = 2;
    return two;
}
