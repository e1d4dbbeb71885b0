// ES 3.00 has no shared memory.
groupshared uint counter;
groupshared float level;
void refused_3(uint x) { InterlockedAdd(counter, x); }
void refused_4(uint x) { InterlockedMin(counter, x); }
void refused_5(uint x) { InterlockedMax(counter, x); }
void refused_6(uint x) { InterlockedAnd(counter, x); }
void refused_7(uint x) { InterlockedOr(counter, x); }
void refused_8(uint x) { InterlockedXor(counter, x); }
void refused_9(uint x, out uint old) { InterlockedExchange(counter, x, old); }
void refused_10(uint x) { InterlockedCompareStore(counter, 0, x); }
void refused_11(uint x, out uint old) { InterlockedCompareExchange(counter, 0, x, old); }
void refused_12(float x) { InterlockedCompareStoreFloatBitwise(level, 0, x); }
void refused_13(float x, out float old) { InterlockedCompareExchangeFloatBitwise(level, 0, x, old); }
