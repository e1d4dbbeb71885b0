// NonUniformResourceIndex is a hint, and gives its argument back.
uint hinted(uint index) { return NonUniformResourceIndex(index) + 1; }
