RWTexture2D<bool2> Inside;
[numthreads(4, 4, 1)]
void Mark(uint2 id : SV_DispatchThreadID)
{
    Inside[id] = id > 1;
}
