//! From an expression's text to something that can be worked out: names are looked up, and types checked.

use super::expression::{Expression, LARGEST};
use super::facts::{Fact, Lexicon, Type};
use super::syntax::{self, Arithmetic, Flaw, Form, Operator, Syntax};
use crate::error::{excerpt, nearest};
use crate::marks::Mark;

/// What an expression may read.
#[derive(Clone, Copy)]
pub(super) struct Scope<'a> {
    pub(super) lexicon: &'a Lexicon,
    /// A behaviour is about a move. A signal or a trail is not.
    pub(super) has_a_move: bool,
}

const TRUE: Expression = Expression::Constant(Mark(Mark::UNIT));

impl Scope<'_> {
    /// A `when`. An empty one always holds.
    pub(super) fn condition(self, text: &str) -> Result<Expression, Flaw> {
        if text.trim().is_empty() { Ok(TRUE) } else { self.truth(&syntax::parse(text)?) }
    }

    /// An `amount`. An empty one is 1.
    pub(super) fn amount(self, text: &str) -> Result<Expression, Flaw> {
        if text.trim().is_empty() { Ok(TRUE) } else { self.number(&syntax::parse(text)?) }
    }

    fn number(self, syntax: &Syntax<'_>) -> Result<Expression, Flaw> {
        self.typed(syntax).map(|(expression, _)| expression)
    }

    fn truth(self, syntax: &Syntax<'_>) -> Result<Expression, Flaw> {
        match self.typed(syntax)? {
            (_, Type::Number) => {
                Err(syntax.flaw("this is a number, and a truth is needed; compare it with something, as in `> 0`"))
            }
            (expression, Type::Truth | Type::Count) => Ok(expression),
        }
    }

    fn typed(self, syntax: &Syntax<'_>) -> Result<(Expression, Type), Flaw> {
        let pair = |[left, right]: &[Syntax<'_>; 2], check: fn(Self, &Syntax<'_>) -> Result<Expression, Flaw>| {
            Ok(Box::new([check(self, left)?, check(self, right)?]))
        };
        Ok(match &syntax.form {
            Form::Number(digits) => constant(digits).map_err(|cause| syntax.flaw(cause))?,
            Form::Name("true") => (TRUE, Type::Truth),
            Form::Name("false") => (Expression::Constant(Mark(0)), Type::Truth),
            Form::Name(name) => {
                let fact = self.fact(name).map_err(|cause| syntax.flaw(cause))?;
                (Expression::Fact(fact), fact.kind())
            }
            Form::Call(name, arguments) => (self.call(syntax, name, arguments)?, Type::Number),
            Form::Brackets(inner) => self.typed(inner)?,
            Form::Minus(inner) => (Expression::Minus(Box::new(self.number(inner)?)), Type::Number),
            Form::Not(inner) => (Expression::Not(Box::new(self.truth(inner)?)), Type::Truth),
            Form::Infix(Operator::And, both) => (Expression::And(pair(both, Self::truth)?), Type::Truth),
            Form::Infix(Operator::Or, both) => (Expression::Or(pair(both, Self::truth)?), Type::Truth),
            Form::Infix(Operator::Compare(_), both) if matches!(both[0].form, Form::Infix(Operator::Compare(_), _)) => {
                return Err(syntax.flaw("comparisons do not chain; write `a < b && b < c`"));
            }
            Form::Infix(Operator::Compare(comparison), both) => {
                (Expression::Compare(*comparison, pair(both, Self::number)?), Type::Truth)
            }
            Form::Infix(Operator::Calculate(arithmetic), both) => {
                (Expression::Calculate(*arithmetic, pair(both, Self::number)?), Type::Number)
            }
        })
    }

    fn fact(self, name: &str) -> Result<Fact, String> {
        let fact = self.lexicon.fact(name)?;
        if fact.is_about_a_move() && !self.has_a_move {
            return Err(format!("a signal or a trail is about no move, so it cannot read `{name}`"));
        }
        Ok(fact)
    }

    fn call(self, call: &Syntax<'_>, name: &str, arguments: &[Syntax<'_>]) -> Result<Expression, Flaw> {
        let fold = |arithmetic: Arithmetic, first: &Syntax<'_>, rest: &[Syntax<'_>]| {
            rest.iter().try_fold(self.number(first)?, |left, right| {
                Ok(Expression::Calculate(arithmetic, Box::new([left, self.number(right)?])))
            })
        };
        match (name, arguments) {
            ("abs", [inner]) => Ok(Expression::Abs(Box::new(self.number(inner)?))),
            ("abs", _) => Err(call.flaw("`abs` takes one number")),
            ("min", [first, rest @ ..]) if !rest.is_empty() => fold(Arithmetic::Min, first, rest),
            ("max", [first, rest @ ..]) if !rest.is_empty() => fold(Arithmetic::Max, first, rest),
            ("min" | "max", _) => Err(call.flaw(format!("`{name}` takes two numbers or more"))),
            _ => Err(call.flaw(format!(
                "unknown function `{}`; the nearest is `{}`",
                excerpt(name),
                nearest(name, ["min", "max", "abs"]).unwrap_or_default()
            ))),
        }
    }
}

/// 0 and 1 serve as truths.
fn constant(digits: &str) -> Result<(Expression, Type), String> {
    let number: f64 = digits.parse().map_err(|_| format!("`{}` is not a number", excerpt(digits)))?;
    if number != 0.0 && !(0.001..=LARGEST.natural()).contains(&number) {
        return Err(format!("a number must be 0, or from 0.001 to {LARGEST}"));
    }
    let kind = if number == 0.0 || number == 1.0 { Type::Truth } else { Type::Number };
    Ok((Expression::Constant(Mark::from_natural(number)), kind))
}

impl Syntax<'_> {
    fn flaw(&self, cause: impl Into<String>) -> Flaw {
        Flaw { from_end: self.from_end, cause: cause.into() }
    }
}
