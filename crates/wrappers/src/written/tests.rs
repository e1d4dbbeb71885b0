use model::source::File;
use model::written::{Form, Note, Statement, Term};

use crate::{Preprocessed, Scan};

/// The body of the last function, with comments and directives blanked as a preprocessor would.
fn body_of(text: &str) -> Vec<Statement> {
    let code = |line: &str| {
        if line.starts_with(['#', '?']) {
            String::new()
        } else {
            line.split("//").next().unwrap().to_owned()
        }
    };
    let preprocessed: Vec<String> = text.lines().map(code).collect();
    let preprocessed = preprocessed.join("\n");
    let file = File { text: text.into(), ..File::default() };
    let scan = Scan::new(Preprocessed::new(&preprocessed, ""), vec![file]).unwrap();
    scan.source.written.last().unwrap().body.clone()
}

fn shown(term: &Term) -> String {
    let head = match &term.form {
        Form::Number(text) | Form::Name(text) | Form::Call(text) => text.clone(),
        Form::Member(name) | Form::Method(name) => format!(".{name}"),
        Form::Prefix(symbol) | Form::Binary(symbol) => symbol.to_string(),
        Form::Construct(ty) => ty.hlsl(),
        other => format!("{other:?}").split('(').next().unwrap().to_owned(),
    };
    let operands: Vec<String> = term.operands.iter().map(shown).collect();
    if operands.is_empty() { head } else { format!("({head} {})", operands.join(" ")) }
}

#[test]
fn terms_group_as_in_hlsl() {
    for (text, expected) in [
        ("a - b - c * -d", "(- (- a b) (* c (- d)))"),
        ("a = b += c ? 1 : d ? 2 : 3", "(= a (+= b (Choice c 1 (Choice d 2 3))))"),
        ("a << 1 < b & c >= 2", "(& (< (<< a 1) b) (>= c 2))"),
        ("(float)-a + (b) - c", "(- (+ (Cast (- a)) b) c)"),
        ("a++ + ++b - -c", "(- (+ (Postfix a) (++ b)) (- c))"),
        (
            "n::f(half2(1.5h, 2.0.x), t.Load(p)[1].rg)",
            "(f (float2 1.5h (.x 2.0)) (.rg (Index (.Load t p) 1)))",
        ),
        ("vector<float, 2>(a, b) + @", "Unread"),
    ] {
        let [Statement::Return(Some(term))] =
            &body_of(&format!("int f() {{ return {text}; }}"))[..]
        else {
            panic!("{text}")
        };
        assert_eq!(shown(term), expected);
    }
}

#[test]
fn comments_in_a_branch_that_is_not_taken_are_dropped() {
    let body = body_of(
        "void f() {\n#if 0\n// Gone.\n? a = 1;\n#else // Why.\n// Kept.\nb = 2; // Beside.\n#endif // Gone.\n\n}",
    );
    let notes: Vec<&Note> = body
        .iter()
        .filter_map(
            |statement| if let Statement::Note(note) = statement { Some(note) } else { None },
        )
        .collect();
    assert_eq!(
        notes,
        [
            &Note::Comment("Why.\nKept.".into()),
            &Note::Beside { text: "Beside.".into(), is_aligned: false },
            &Note::Blank
        ]
    );
}

#[test]
fn a_very_long_chain_is_left_unread() {
    let [Statement::Return(Some(term))] =
        &body_of(&format!("int f() {{ return {}1; }}", "a + ".repeat(50_000)))[..]
    else {
        panic!()
    };
    assert_eq!(term.form, Form::Unread);
}
