// The DXIL copies a boolean in before it evaluates the other arguments, and reads any other local after.
void one(inout bool b, bool k) { b = b && k; }
void three(inout bool3 v, bool k) { v.x = k; }
void square(inout bool2x2 m, bool k) { m._11 = k; }
void pair(inout bool a[2], bool k) { a[0] = k; }
bool of_scalar(bool b) { one(b, b = true); return b; }
bool3 of_vector(bool3 v) { three(v, v.y = v.z); return v; }
bool2x2 of_matrix(bool2x2 m) { square(m, m._12 = m._21); return m; }
bool of_array(bool b) { bool a[2] = { b, b }; pair(a, a[1] = !b); return a[1]; }
