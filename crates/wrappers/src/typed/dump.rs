//! Reads the text that `dxc -ast-dump` prints. Its format is undocumented, so whatever does not
//! fit is an error, and names are checked against the text that they are said to stand in.
//!
//! A line is a node: `| |-Kind 0xADDRESS <first token, last token> 'type':'desugared' details`.

use foldhash::{HashMap, HashSet};
use logos::Logos;

use super::names::{self, Spelled};
use super::{NodeData, NodeKind, Type, types};
use crate::tokens::Class;

#[derive(Debug, thiserror::Error)]
#[error("dxc's -ast-dump cannot be read: {problem}, in `{line}`")]
pub struct Unreadable {
    problem: &'static str,
    line: String,
}

pub(super) fn read<'t>(text: &'t str, dump: &'t str) -> Result<Vec<NodeData<'t>>, Unreadable> {
    let starts = text.match_indices('\n').map(|(end, _)| end + 1);
    let mut parser = DumpParser {
        text,
        line_starts: [0].into_iter().chain(starts).collect(),
        // Room that stays unused costs nothing, where growing would copy every node.
        nodes: Vec::with_capacity(dump.len() / 64),
        spelled: Vec::with_capacity(dump.len() / 64),
        ..DumpParser::default()
    };
    let lines = dump.lines().skip_while(|line| !line.starts_with("TranslationUnitDecl"));
    for line in lines.filter(|line| !line.trim_matches('\0').is_empty()) {
        parser.node(line).map_err(|problem| Unreadable { problem, line: line.to_owned() })?;
    }
    let at_the_end =
        |problem| Unreadable { problem, line: dump.lines().last().unwrap_or("").into() };
    parser.close(0).map_err(at_the_end)?;
    let DumpParser { mut nodes, spelled, declared, references, .. } = parser;
    if nodes.iter().all(|node| node.span.end < text.trim_end().len()) {
        return Err(at_the_end("it stops before the end of the text"));
    }
    for (index, address) in references {
        nodes[index].declaration = declared.get(address).copied();
    }
    names::resolve_types(&mut nodes, &spelled);
    Ok(nodes)
}

/// The end of the token that starts at `start`.
pub(super) fn token_end(text: &str, start: usize) -> usize {
    let rest = &text[start..];
    if rest.starts_with("++") || rest.starts_with("--") {
        return start + 2;
    }
    let Some((class, span)) = Class::lexer(rest).spanned().next() else { return start };
    // To the preprocessor `0.5.xx` is one number.
    let swizzle = [".x", ".r"].iter().filter_map(|mark| rest[..span.end].find(mark)).min();
    start + swizzle.filter(|_| class == Ok(Class::Number)).unwrap_or(span.end)
}

#[derive(Default)]
struct DumpParser<'t> {
    text: &'t str,
    line_starts: Vec<usize>,
    /// The current file and line. A location leaves out those that it shares with the one before.
    file: Option<&'t str>,
    line: Option<usize>,
    nodes: Vec<NodeData<'t>>,
    spelled: Vec<Spelled<'t>>,
    /// The nodes whose children are being read, outermost first.
    open: Vec<usize>,
    /// Each declaration's index, by its address in the dump.
    declared: HashMap<&'t str, usize>,
    /// The addresses of patterns, and of the structs in them.
    patterns: HashSet<&'t str>,
    references: Vec<(usize, &'t str)>,
}

/// A line, with its locations read.
#[derive(Default)]
struct DumpLine<'t> {
    class: &'t str,
    address: &'t str,
    /// The scope of a declaration that is written outside it.
    scope: &'t str,
    previous: &'t str,
    first: Option<usize>,
    last: Option<usize>,
    name_at: Option<usize>,
    /// The words between the locations and the type.
    before: &'t str,
    written_type: &'t str,
    desugared_type: &'t str,
    is_aliased: bool,
    after: &'t str,
}

type Problem = &'static str;

impl<'t> DumpParser<'t> {
    fn node(&mut self, line: &'t str) -> Result<(), Problem> {
        let content = line.trim_start_matches(['|', '`', '-', ' ']);
        let depth = (line.len() - content.len()) / 2;
        let line = self.split(content)?;
        let is_in_pattern = depth >= self.open.len()
            && self
                .open
                .last()
                .is_some_and(|&last| matches!(self.nodes[last].kind, NodeKind::Pattern(_)));
        if is_in_pattern {
            self.patterns.extend((line.class == "CXXRecordDecl").then_some(line.address));
            return Ok(());
        }
        if depth > self.open.len() || depth == 0 && !self.nodes.is_empty() {
            return Err("the indentation is uneven");
        }
        self.close(depth)?;
        let (index, parent) = (self.nodes.len(), self.open.last().copied().unwrap_or(0));
        let kind = if self.is_pattern(&line, parent) {
            self.patterns.insert(line.address);
            NodeKind::Pattern(line.class)
        } else {
            kind(&line).ok_or("a detail is missing")?
        };
        let span = match line.first.zip(line.last) {
            Some((first, last)) if first <= last => first..token_end(self.text, last),
            _ => 0..0,
        };
        let is_expression =
            ["Expr", "Operator", "Literal"].iter().any(|end| line.class.ends_with(end));
        match kind {
            NodeKind::Name(name) | NodeKind::Swizzle(name) | NodeKind::Cells(name)
                if !name.starts_with("operator") && !self.text[span.clone()].contains(name) =>
            {
                return Err("the name is not where it is said to be");
            }
            NodeKind::Name(_) | NodeKind::Member(_) => {
                let address = line.after.split(' ').find(|word| word.starts_with("0x"));
                self.references.push((index, address.ok_or("it refers to nothing")?));
            }
            _ if line.class.ends_with("Decl") => {
                self.declared.insert(line.address, index);
                self.references.push((index, line.previous));
            }
            _ => {}
        }
        let details = Some(line.after).filter(|_| line.class == "CompoundAssignOperator");
        let computes_in = details.and_then(|details| details.split_once("ComputeLHSTy="));
        let computes_in = computes_in.map(|(_, rest)| quoted_type(rest).1);
        self.spelled.push(Spelled { ty: line.desugared_type, computes_in });
        self.nodes.push(NodeData {
            kind,
            ty: Type::Void,
            computes_in: None,
            name_at: line.name_at.unwrap_or(span.start),
            span,
            is_expression,
            is_lvalue: line.after.starts_with(" lvalue"),
            is_const: [line.written_type, line.desugared_type]
                .iter()
                .any(|ty| ty.starts_with("const ")),
            is_aliased: line.is_aliased,
            parent,
            end: index + 1,
            declaration: None,
            parameters: match kind {
                NodeKind::Name(name) if !name.starts_with("operator") => {
                    types::parameters(line.desugared_type)
                }
                _ => Vec::new(),
            },
        });
        self.open.push(index);
        Ok(())
    }

    /// Whether the line is code that depends on a template's parameters, such as its first function or struct.
    fn is_pattern(&self, line: &DumpLine, parent: usize) -> bool {
        let is_first =
            || !self.nodes[parent..].iter().any(|node| matches!(node.kind, NodeKind::Pattern(_)));
        let is_code = matches!(line.class, "FunctionDecl" | "CXXMethodDecl" | "CXXRecordDecl");
        line.class == "ClassTemplatePartialSpecializationDecl"
            || self.patterns.contains(line.scope) && line.class != "FunctionTemplateDecl"
            || is_code && self.nodes[parent].kind == NodeKind::Template && is_first()
    }

    /// Ends the open nodes at that depth and below.
    fn close(&mut self, depth: usize) -> Result<(), Problem> {
        while self.open.len() > depth
            && let Some(index) = self.open.pop()
        {
            let end = self.nodes.len();
            self.nodes[index].end = end;
            let mut child = index + 1;
            for _ in 0..least_children(self.nodes[index].kind) {
                child = self.nodes.get(child).ok_or("the node before lacks an operand")?.end;
            }
        }
        Ok(())
    }

    fn split(&mut self, content: &'t str) -> Result<DumpLine<'t>, Problem> {
        let mut line = DumpLine::default();
        let mut rest = content;
        line.class = take_word(&mut rest);
        while rest.starts_with("0x") || rest.starts_with("parent ") || rest.starts_with("prev ") {
            match take_word(&mut rest) {
                "parent" => line.scope = take_word(&mut rest),
                "prev" => line.previous = take_word(&mut rest),
                address if line.address.is_empty() => line.address = address,
                _ => {}
            }
        }
        if let Some(range) = rest.strip_prefix('<') {
            rest = range;
            line.first = self.location(&mut rest)?;
            line.last = line.first;
            if let Some(last) = rest.strip_prefix(", ") {
                rest = last;
                line.last = self.location(&mut rest)?;
            }
            rest = rest.strip_prefix('>').ok_or("the range does not end")?.trim_start();
            // A semantic is an annotation in spite of its name.
            if line.class.ends_with("Decl") && line.class != "SemanticDecl" {
                line.name_at = self.location(&mut rest)?;
            }
        }
        let (before, typed) = rest.split_at(rest.find('\'').unwrap_or(rest.len()));
        line.before = before.trim();
        (line.written_type, line.desugared_type, line.after) = quoted_type(typed);
        // An alias is printed twice, as written and as meant. So is a qualified name, which is no alias.
        let is_twice = typed.len() > line.written_type.len() + line.after.len() + 2;
        line.is_aliased = line.written_type != line.desugared_type
            || is_twice && !line.written_type.contains("::");
        Ok(line)
    }

    /// Reads `col:3`, `line:2:3` or `file:2:3`. None for one outside the text.
    fn location(&mut self, rest: &mut &'t str) -> Result<Option<usize>, Problem> {
        if let Some(after) = rest.strip_prefix("<invalid sloc>") {
            *rest = after;
            return Ok(None);
        }
        let (place, mut after) = rest.split_once(':').ok_or("a location is missing")?;
        let mut number = || {
            let digits = after.trim_start_matches(':');
            after = digits.trim_start_matches(|c: char| c.is_ascii_digit());
            let number = digits[..digits.len() - after.len()].parse::<usize>().ok();
            number.and_then(|number| number.checked_sub(1)).ok_or("a location is malformed")
        };
        match place {
            "col" => {}
            "line" => {
                let line = number()?;
                self.line = self.line.map(|_| line);
            }
            // Files such as `<scratch space>` hold what dxc makes up.
            file => {
                let line = number()?;
                let is_ours = !file.starts_with('<') && *self.file.get_or_insert(file) == file;
                self.line = is_ours.then_some(line);
            }
        }
        let column = number()?;
        *rest = after;
        let Some(line) = self.line else { return Ok(None) };
        let offset = self.line_starts.get(line).map(|start| start + column);
        let offset = offset.filter(|&offset| self.text.is_char_boundary(offset));
        offset.map(Some).ok_or("a location lies outside the text")
    }
}

fn take_word<'t>(rest: &mut &'t str) -> &'t str {
    let (word, after) = rest.split_once(' ').unwrap_or((rest, ""));
    *rest = after;
    word
}

/// Splits `'float2':'vector<float, 2>' lvalue` into the two types and the rest.
fn quoted_type(text: &str) -> (&str, &str, &str) {
    let Some((written, after)) = text.strip_prefix('\'').and_then(|rest| rest.split_once('\''))
    else {
        return ("", "", text);
    };
    match after.strip_prefix(":'").and_then(|rest| rest.split_once('\'')) {
        Some((desugared, after)) => (written, desugared, after),
        None => (written, written, after),
    }
}

fn kind<'t>(line: &DumpLine<'t>) -> Option<NodeKind<'t>> {
    let name = line.before.strip_suffix(" definition").unwrap_or(line.before).rsplit(' ').next()?;
    let last_word = line.after.rsplit(' ').next()?;
    let quoted = || line.after.split('\'').nth(1);
    let cast = || line.after.rsplit_once(" <")?.1.split([' ', '>']).next();
    Some(match line.class {
        "TranslationUnitDecl" => NodeKind::Root,
        "NamespaceDecl" => NodeKind::Namespace(name),
        "FunctionTemplateDecl" | "ClassTemplateDecl" => NodeKind::Template,
        "TemplateTypeParmDecl" => NodeKind::TemplateParameter(name),
        "NonTypeTemplateParmDecl" => NodeKind::TemplateParameter(last_word),
        "TemplateArgument" if line.before == "type" => {
            NodeKind::TemplateArgument(line.desugared_type)
        }
        "TemplateArgument" => NodeKind::TemplateArgument(name),
        // Each struct holds its own name once more.
        _ if line.class.ends_with("Decl") && line.before.starts_with("implicit ") => {
            NodeKind::Other(line.class)
        }
        "CXXRecordDecl" | "ClassTemplateSpecializationDecl" => NodeKind::Struct(name),
        "public" | "private" | "protected" => NodeKind::Base,
        "FieldDecl" => NodeKind::Field(name),
        "EnumDecl" => NodeKind::Enum(name),
        "EnumConstantDecl" => NodeKind::Enumerator(name),
        "TypedefDecl" | "TypeAliasDecl" => NodeKind::Typedef(name),
        "FunctionDecl" | "CXXMethodDecl" | "CXXConversionDecl" => NodeKind::Function(name),
        "ParmVarDecl" => NodeKind::Parameter(name),
        "VarDecl" => NodeKind::Variable { name, is_static: line.after.starts_with(" static") },
        "StaticAssertDecl" => NodeKind::StaticAssert,
        "CompoundStmt" => NodeKind::Block,
        "DeclStmt" => NodeKind::Declarations,
        "AttributedStmt" => NodeKind::Attributed,
        "IfStmt" => NodeKind::If,
        "ForStmt" => NodeKind::For,
        "WhileStmt" => NodeKind::While,
        "DoStmt" => NodeKind::Do,
        "SwitchStmt" => NodeKind::Switch,
        "CaseStmt" => NodeKind::Case,
        "DefaultStmt" => NodeKind::Default,
        "ReturnStmt" => NodeKind::Return,
        "<<<NULL>>>" => NodeKind::Absent,
        "IntegerLiteral" => NodeKind::Integer(last_word.parse::<i128>().ok()? as u64),
        "FloatingLiteral" => NodeKind::Float,
        "CXXBoolLiteralExpr" => NodeKind::Bool,
        "CXXThisExpr" => NodeKind::This,
        "DeclRefExpr" => NodeKind::Name(quoted()?),
        "MemberExpr" => {
            NodeKind::Member(line.after.rsplit(' ').nth(1)?.trim_start_matches(['.', '-', '>']))
        }
        "HLSLVectorElementExpr" => NodeKind::Swizzle(last_word),
        "ExtMatrixElementExpr" => NodeKind::Cells(last_word),
        "ArraySubscriptExpr" => NodeKind::Element,
        "CallExpr" | "CXXMemberCallExpr" => NodeKind::Call,
        "CXXOperatorCallExpr" => NodeKind::OperatorCall,
        "CXXDefaultArgExpr" => NodeKind::DefaultArgument,
        "UnaryOperator" if line.after.contains(" postfix ") => NodeKind::Postfix(quoted()?),
        "UnaryOperator" => NodeKind::Prefix(quoted()?),
        "BinaryOperator" => NodeKind::Binary(quoted()?),
        "CompoundAssignOperator" => NodeKind::Compound(quoted()?.strip_suffix('=')?),
        "ConditionalOperator" => NodeKind::Conditional,
        "ImplicitCastExpr" => NodeKind::Conversion(cast()?),
        "CStyleCastExpr" | "CXXFunctionalCastExpr" => NodeKind::Cast(cast()?),
        "InitListExpr" => NodeKind::List,
        "ParenExpr" => NodeKind::Paren,
        "UnaryExprOrTypeTraitExpr" => NodeKind::Sizeof,
        class => class.strip_suffix("Attr").map_or(NodeKind::Other(class), NodeKind::Attribute),
    })
}

fn least_children(kind: NodeKind) -> usize {
    use NodeKind::*;
    match kind {
        For => 5,
        If => 4,
        While | Switch | Case | Conditional => 3,
        Do | Element | OperatorCall | Binary(_) | Compound(_) => 2,
        Attributed | Default | Member(_) | Swizzle(_) | Cells(_) | Call | Prefix(_)
        | Postfix(_) | Conversion(_) | Cast(_) | Paren => 1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use crate::typed::{NodeKind, Tree};

    const TEXT: &str = "typedef half2 pair;\nvoid f(out pair a[2], int i) {\n a[i++] = 1; }";
    /// From dxc 1.8.2405, with shorter addresses.
    const DUMP: &str = "\
TranslationUnitDecl 0x1 <<invalid sloc>> <invalid sloc>
|-TypedefDecl 0x2 <a.hlsl:1:1, col:15> col:15 referenced pair 'half2':'vector<half, 2>'
`-FunctionDecl 0x3 <line:2:1, line:3:14> line:2:6 f 'void (pair [2], int)'
  |-ParmVarDecl 0x4 <col:8, col:20> col:17 used a 'pair [2]'
  | `-HLSLOutAttr 0x5 <col:8>
  |-ParmVarDecl 0x6 <col:23, col:27> col:27 used i 'int'
  `-CompoundStmt 0x7 <col:30, line:3:14>
    `-BinaryOperator 0x8 <col:2, col:11> 'pair':'vector<half, 2>' '='
      |-ArraySubscriptExpr 0x9 <col:2, col:7> 'pair':'vector<half, 2>' lvalue
      | |-ImplicitCastExpr 0xa <col:2> 'pair [2]' <LValueToRValue>
      | | `-DeclRefExpr 0xb <col:2> 'pair [2]' lvalue ParmVar 0x4 'a' 'pair [2]'
      | `-UnaryOperator 0xc <col:4, col:5> 'int' postfix '++'
      |   `-DeclRefExpr 0xd <col:4> 'int' lvalue ParmVar 0x6 'i' 'int'
      `-ImplicitCastExpr 0xe <col:11> 'vector<half, 2>':'vector<half, 2>' <HLSLVectorSplat>
        `-ImplicitCastExpr 0xf <col:11> 'half' <IntegralToFloating>
          `-IntegerLiteral 0x10 <col:11> 'literal int' 1
";

    #[test]
    fn nodes_have_their_text_their_types_and_their_declarations() {
        let tree = Tree::read(TEXT, DUMP).unwrap();
        let assignment =
            tree.root().subtree().find(|node| node.kind() == NodeKind::Binary("=")).unwrap();
        let (array, index) = assignment.child(0).subscript().unwrap();
        assert_eq!((assignment.source(), index.source()), ("a[i++] = 1", "i++"));
        assert_eq!(array.ty().to_string(), "half2 [2]");
        assert_eq!(array.bare().declaration().unwrap().direction(), model::Direction::Out);
        assert_eq!(assignment.child(1).kind(), NodeKind::Conversion("HLSLVectorSplat"));
    }

    #[test]
    fn a_dump_that_does_not_fit_is_an_error() {
        let cut = &DUMP[..DUMP.find("      `-ImplicitCastExpr 0xe").unwrap()];
        for (dump, problem) in [
            ("", "stops before the end"),
            (cut, "lacks an operand"),
            (&DUMP.replace("0xd <col:4>", "0xd <col:2>"), "not where it is said to be"),
            (&DUMP.replace("line:3:14", "line:9:14"), "outside the text"),
            (&DUMP.replace("col:", "column "), "location"),
            (&DUMP.replace(" postfix '++'", ""), "a detail is missing"),
        ] {
            let error = Tree::read(TEXT, dump).err().unwrap().to_string();
            assert!(error.contains(problem), "{error}");
        }
    }
}
