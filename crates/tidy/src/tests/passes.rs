use super::{changes, changes_if_allowed, keeps};
use crate::{Pass, branches, copies, declarations, inline, loops, simplify, stores};

#[test]
fn a_declaration_sinks_to_where_its_life_starts() {
    changes(declarations::sink, "float _1; a = b; _1 = a; a = _1;", "a = b; float _1 = a; a = _1;");
    changes(
        declarations::sink,
        "float _1; if (c) { _1 = a; a = _1; } else { _1 = b; a = _1; }",
        "if (c) { float _1 = a; a = _1; } else { float _2 = b; a = _2; }",
    );
    keeps(declarations::sink, "float _1; if (c) _1 = a; else _1 = b; a = _1;");
}

#[test]
fn a_temporary_moves_to_its_one_use() {
    changes(
        inline::run,
        "float _1 = pure(b); float _2 = _1 * b; a = _2 + a;",
        "a = pure(b) * b + a;",
    );
    changes(inline::run, "float _1 = v.x; a = _1 * _1;", "a = v.x * v.x;");
    changes(inline::run, "float _1 = tick(); float _2 = a + b;", "tick();");
    keeps(inline::run, "float _1 = a + b; a = _1 * _1;");
    keeps(inline::run, "float named = b; a = named;");
}

#[test]
fn a_temporary_stays_where_moving_it_could_be_seen() {
    keeps(inline::run, "float _1 = a; a = b; v.x = _1;");
    keeps(inline::run, "float _1 = tick(); a = _1 - counter;");
    keeps(inline::run, "float _1 = tick(); a = c ? _1 : b;");
    keeps(inline::run, "float _1 = fwidth(b); a = c ? _1 : b;");
    keeps(inline::run, "float _1 = a + b; while (v.x < _1) { v.x += 1.0; }");
}

#[test]
fn values_get_their_shortest_spelling() {
    changes(simplify::run, "v = vec3(w.z, w.y, w.x).xyz;", "v = w.zyx;");
    changes(simplify::run, "v = vec3(b, b, b) * w;", "v = b * w;");
    changes(simplify::run, "a = float(int(sign(b))) + v[2u];", "a = sign(b) + v.z;");
    changes(simplify::run, "i = i << (33 & 31);", "i = i << 1;");
    changes(simplify::run, "m = mat2(m[0] + n[0], m[1] + n[1]);", "m = m + n;");
    keeps(simplify::run, "m = mat2(m[1] + n[0], m[0] + n[1]);");
    changes(simplify::run, "m = transpose(transpose(n));", "m = n;");
    keeps(simplify::run, "i = int(1e10);");
}

#[test]
fn a_short_spelling_needs_the_targets_leave() {
    changes_if_allowed(simplify::run, "v = clamp(w, vec3(0.0), vec3(b));", "v = clamp(w, 0.0, b);");
    changes_if_allowed(simplify::run, "u = u >> uvec2(3u);", "u = u >> 3u;");
    changes_if_allowed(simplify::run, "v = vec3(float(i), b, float(c));", "v = vec3(i, b, c);");
    changes_if_allowed(
        simplify::run,
        "m = mat2(m[0] * n[0], m[1] * n[1]);",
        "m = matrixCompMult(m, n);",
    );
}

#[test]
fn stores_become_compound_or_partial() {
    changes(stores::run, "a = a * b; i = i + 1; v = v;", "a *= b; i++;");
    changes(stores::run, "v = vec3(v.x, w.z, v.z);", "v.y = w.z;");
    changes_if_allowed(stores::run, "v = vec3(w.y, v.y, w.x);", "v.xz = w.yx;");
    keeps(stores::run, "a = b - a;");
}

#[test]
fn copies_around_a_call_and_of_a_parameter_go() {
    changes_if_allowed(copies::run, "vec2 _1 = v.zx; bump(_1); v.zx = _1;", "bump(v.zx);");
    changes_if_allowed(copies::run, "float _1 = b; _1 += 1.0; a = _1;", "b += 1.0; a = b;");
    keeps(copies::run, "vec2 _1 = m[i]; i = 0; bump(_1); m[i] = _1;");
}

#[test]
fn a_step_follows_the_use_of_its_old_value() {
    changes(
        copies::run,
        "int _1 = i; i = _1 + 1; a = v[_1];",
        "int _1 = i; a = v[_1]; i = _1 + 1;",
    );
    keeps(copies::run, "int _1 = i; i = _1 + 1; a = v[_1] + v[i];");
}

#[test]
fn a_temporary_takes_the_name_that_it_is_copied_to() {
    let pass: Pass = |_, function| _ = copies::name_temporaries(function);
    changes(
        pass,
        "float _1 = a; _1 += b; float sum = _1; a = sum;",
        "float sum = a; sum += b; a = sum;",
    );
    keeps(pass, "float _1 = a; float sum = _1; sum += b; a = _1;");
}

#[test]
fn branches_become_operators() {
    changes(branches::run, "float _1; if (c) _1 = a; else _1 = b;", "float _1; _1 = c ? a : b;");
    changes(branches::run, "bool _1 = false; if (c) _1 = a < b;", "bool _1 = c && a < b;");
    changes(branches::run, "bool _1 = true; if (!c) _1 = a < b;", "bool _1 = c || a < b;");
    keeps(branches::run, "if (c) a = 1.0; else a = b;");
}

#[test]
fn an_empty_arm_goes_without_changing_what_a_nan_does() {
    changes(branches::run, "if (i < 1) {} else { a = b; }", "if (i >= 1) a = b;");
    changes(branches::run, "if (a < b) {} else { a = b; }", "if (!(a < b)) a = b;");
}

#[test]
fn loops_get_their_conditions_and_steps_back() {
    changes(
        loops::recover,
        "for (;;) { if (i < 3) { if (c) { i++; continue; } a += b; i++; continue; } else { break; } }",
        "for (; i < 3; i++) { if (c) continue; a += b; }",
    );
    changes(
        loops::recover,
        "for (;;) { a += b; if (i == 0) break; }",
        "do { a += b; } while (i != 0);",
    );
    keeps(loops::recover, "while (i < 3) { if (c) continue; a += b; i++; }");
}

#[test]
fn a_counter_leaves_its_header_and_returns_unless_it_is_used_later() {
    let (inside, outside) =
        ("for (int k = 0; k < 3; k++) { a += b; }", "int k = 0; for (; k < 3; k++) { a += b; }");
    changes(|_, function| loops::hoist_starts(function), inside, outside);
    changes(|_, function| loops::form_headers(function), outside, inside);
    keeps(|_, function| loops::form_headers(function), &format!("{outside} i = k;"));
}
