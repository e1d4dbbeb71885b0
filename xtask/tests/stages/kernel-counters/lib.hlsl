ConsumeStructuredBuffer<float2> Pile;
RWStructuredBuffer<float> Kept;
[numthreads(1, 1, 1)]
void Take()
{
    float2 top = Pile.Consume();
    Kept[Kept.IncrementCounter()] = top.y;
    Kept[Kept.IncrementCounter()] = Pile.Consume().x;
    Kept[3] = Kept.DecrementCounter();
}
