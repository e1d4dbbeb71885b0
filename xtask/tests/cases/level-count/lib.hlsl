uint levels_of(Texture2D image) { uint width, height, levels; image.GetDimensions(0, width, height, levels); return levels; }
