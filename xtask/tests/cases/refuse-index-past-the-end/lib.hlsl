struct Slot { float v; };
float overrun(float x)
{
    Slot slots[4] = (Slot[4])0;
    slots[4].v = x;
    return slots[0].v;
}
