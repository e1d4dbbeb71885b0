// ES 3.00 has no way to reach other lanes.
uint refused_1() { return WaveIsFirstLane(); }
uint refused_2() { return WaveGetLaneIndex(); }
uint refused_3() { return WaveGetLaneCount(); }
uint refused_4() { return IsHelperLane(); }
uint refused_5(bool x) { return WaveActiveAnyTrue(x); }
uint refused_6(bool x) { return WaveActiveAllTrue(x); }
uint refused_7(bool x) { return WaveActiveCountBits(x); }
uint refused_8(bool x) { return WavePrefixCountBits(x); }
uint refused_9(bool x) { return QuadAny(x); }
uint refused_10(bool x) { return QuadAll(x); }
uint4 refused_11(bool x) { return WaveActiveBallot(x); }
uint4 refused_12(uint x) { return WaveMatch(x); }
uint refused_13(uint x) { return WaveActiveAllEqual(x); }
uint refused_14(uint x) { return WaveReadLaneFirst(x); }
uint refused_15(uint x) { return WaveActiveSum(x); }
uint refused_16(uint x) { return WaveActiveProduct(x); }
uint refused_17(uint x) { return WaveActiveBitAnd(x); }
uint refused_18(uint x) { return WaveActiveBitOr(x); }
uint refused_19(uint x) { return WaveActiveBitXor(x); }
uint refused_20(uint x) { return WaveActiveMin(x); }
uint refused_21(uint x) { return WaveActiveMax(x); }
uint refused_22(uint x) { return WavePrefixSum(x); }
uint refused_23(uint x) { return WavePrefixProduct(x); }
uint refused_24(uint x) { return QuadReadAcrossX(x); }
uint refused_25(uint x) { return QuadReadAcrossY(x); }
uint refused_26(uint x) { return QuadReadAcrossDiagonal(x); }
uint refused_27(uint x) { return WaveReadLaneAt(x, 1); }
uint refused_28(uint x) { return QuadReadLaneAt(x, 1); }
uint refused_29(uint x, uint4 mask) { return WaveMultiPrefixBitAnd(x, mask); }
uint refused_30(uint x, uint4 mask) { return WaveMultiPrefixBitOr(x, mask); }
uint refused_31(uint x, uint4 mask) { return WaveMultiPrefixBitXor(x, mask); }
uint refused_32(uint x, uint4 mask) { return WaveMultiPrefixCountBits(x, mask); }
uint refused_33(uint x, uint4 mask) { return WaveMultiPrefixProduct(x, mask); }
uint refused_34(uint x, uint4 mask) { return WaveMultiPrefixSum(x, mask); }
