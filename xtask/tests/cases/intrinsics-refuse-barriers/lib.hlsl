// ES 3.00 has no thread groups.
void refused_1() { AllMemoryBarrier(); }
void refused_2() { AllMemoryBarrierWithGroupSync(); }
void refused_3() { DeviceMemoryBarrier(); }
void refused_4() { DeviceMemoryBarrierWithGroupSync(); }
void refused_5() { GroupMemoryBarrier(); }
void refused_6() { GroupMemoryBarrierWithGroupSync(); }
