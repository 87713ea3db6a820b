//! The text of an expression, read into a tree. What its names mean is for [`check`](super::check) to say.

use winnow::ascii::{digit1, multispace0};
use winnow::combinator::{Infix, Prefix, alt, cut_err, eof, expression, opt, preceded, separated, terminated};
use winnow::error::{ContextError, ErrMode};
use winnow::prelude::*;
use winnow::token::{one_of, take_while};

use crate::error::excerpt;

/// In bytes.
pub(crate) const LONGEST: usize = 1000;
/// How many brackets and signs may be open at once.
pub(crate) const DEEPEST: usize = 32;

/// What is wrong with an expression, and where.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Flaw {
    /// The bytes from there to the end of the text, which is what a parser knows.
    pub(super) from_end: usize,
    pub(super) cause: String,
}

#[derive(Debug, Clone)]
pub(super) struct Syntax<'a> {
    pub(super) from_end: usize,
    pub(super) form: Form<'a>,
}

#[derive(Debug, Clone)]
pub(super) enum Form<'a> {
    Number(&'a str),
    Name(&'a str),
    Call(&'a str, Vec<Syntax<'a>>),
    Brackets(Box<Syntax<'a>>),
    Minus(Box<Syntax<'a>>),
    Not(Box<Syntax<'a>>),
    Infix(Operator, Box<[Syntax<'a>; 2]>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Operator {
    Or,
    And,
    Compare(Comparison),
    Calculate(Arithmetic),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Comparison {
    Less,
    AtMost,
    Equal,
    Unequal,
    AtLeast,
    More,
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Arithmetic {
    Add,
    Subtract,
    Multiply,
    Divide,
    Min,
    Max,
}

/// Its context is what was expected.
type Failure = ErrMode<ContextError<&'static str>>;

pub(super) fn parse(text: &str) -> Result<Syntax<'_>, Flaw> {
    check_limits(text)?;
    let end = eof.context("an operator, such as `+`, `==` or `&&`");
    preceded(multispace0, terminated(whole, end)).parse(text).map_err(|error| {
        let (rest, expected) = (&text[error.offset()..], error.inner().context().next().unwrap_or(&"something else"));
        let found = rest.split_whitespace().next().map_or("the end".to_owned(), |word| format!("`{}`", excerpt(word)));
        let has_a_word = text.split([' ', '(', '\n']).any(|word| ["and", "or", "not"].contains(&word));
        let hint = if has_a_word { "; \"and\", \"or\" and \"not\" are written `&&`, `||` and `!`" } else { "" };
        Flaw { from_end: rest.len(), cause: format!("expected {expected}, and found {found}{hint}") }
    })
}

/// The parser recurses, so these come first.
fn check_limits(text: &str) -> Result<(), Flaw> {
    if text.len() > LONGEST {
        return Err(Flaw { from_end: text.len(), cause: format!("it is longer than the limit of {LONGEST} bytes") });
    }
    let (mut brackets, mut signs) = (0usize, 0);
    for (offset, byte) in text.bytes().enumerate().filter(|(_, byte)| !byte.is_ascii_whitespace()) {
        brackets = (brackets + usize::from(byte == b'(')).saturating_sub(usize::from(byte == b')'));
        signs = if b"-+!".contains(&byte) { signs + 1 } else { 0 };
        if brackets + signs > DEEPEST {
            let cause = format!("brackets and signs nest deeper than the limit of {DEEPEST}");
            return Err(Flaw { from_end: text.len() - offset, cause });
        }
    }
    Ok(())
}

fn token<'a, T>(parser: impl Parser<&'a str, T, Failure>) -> impl Parser<&'a str, T, Failure> {
    terminated(parser, multispace0)
}

macro_rules! infix {
    ($($sign:literal $power:literal $operator:expr;)*) => {
        alt(($(token($sign).value(Infix::Left($power, |_: &mut &'a str, left: Syntax<'a>, right| {
            Ok(Syntax { from_end: left.from_end, form: Form::Infix($operator, Box::new([left, right])) })
        })),)*))
    };
}

fn whole<'a>(input: &mut &'a str) -> Result<Syntax<'a>, Failure> {
    use Operator::{And, Calculate, Compare, Or};
    fn signed<'a>(sign: fn(Box<Syntax<'a>>) -> Form<'a>, inner: Syntax<'a>) -> Result<Syntax<'a>, Failure> {
        Ok(Syntax { from_end: inner.from_end, form: sign(Box::new(inner)) })
    }
    let prefix = alt((
        token('-').value(Prefix(6, |_, inner| signed(Form::Minus, inner))),
        token('+').value(Prefix(6, |_, inner| Ok(inner))),
        token('!').value(Prefix(6, |_, inner| signed(Form::Not, inner))),
    ));
    let logic = infix! {
        "||" 1 Or;
        "&&" 2 And;
    };
    let comparison = infix! {
        "<=" 3 Compare(Comparison::AtMost);
        ">=" 3 Compare(Comparison::AtLeast);
        "==" 3 Compare(Comparison::Equal);
        "!=" 3 Compare(Comparison::Unequal);
        "<" 3 Compare(Comparison::Less);
        ">" 3 Compare(Comparison::More);
    };
    let arithmetic = infix! {
        "+" 4 Calculate(Arithmetic::Add);
        "-" 4 Calculate(Arithmetic::Subtract);
        "*" 5 Calculate(Arithmetic::Multiply);
        "/" 5 Calculate(Arithmetic::Divide);
    };
    let prefix = prefix.context("a number, a fact or `(`");
    cut_err(expression(operand).prefix(prefix).infix(alt((logic, comparison, arithmetic)))).parse_next(input)
}

fn operand<'a>(input: &mut &'a str) -> Result<Syntax<'a>, Failure> {
    let from_end = input.len();
    let close = || cut_err(token(')')).context("an operator or `)`");
    let letters = take_while(1.., |letter: char| letter.is_ascii_alphanumeric() || "_.".contains(letter));
    let with_exponent = (digit1, opt(('.', digit1)), one_of(['e', 'E']), one_of(['+', '-']), digit1).take();
    let word = token(alt((with_exponent, letters)));
    let arguments = preceded(token('('), terminated(separated(1.., whole, token(',')), close()));
    let named = (word, opt(arguments)).map(|(word, arguments): (&str, _)| match arguments {
        Some(arguments) => Form::Call(word, arguments),
        None if word.starts_with(|letter: char| letter.is_ascii_digit() || letter == '.') => Form::Number(word),
        None => Form::Name(word),
    });
    let brackets = preceded(token('('), terminated(whole, close())).map(|inner| Form::Brackets(Box::new(inner)));
    alt((named, brackets)).map(|form| Syntax { from_end, form }).parse_next(input)
}
