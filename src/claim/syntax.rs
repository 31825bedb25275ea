//! The tree of an expression. Runs of one operator are flat, so its depth is that of the brackets.

use std::cmp::Ordering;
use std::ops::Range;
use std::sync::Arc;

use num_rational::BigRational;

use super::given::Given;

#[derive(Debug, Clone)]
pub(crate) struct Expr {
    pub(crate) span: Range<usize>,
    pub(crate) kind: Kind,
    /// Set where the expression only spells out one number or word.
    pub(super) given: Option<Arc<Given>>,
}

#[derive(Debug, Clone)]
pub(crate) enum Kind {
    Number(BigRational),
    Text(String),
    Name(String),
    Negate(Box<Expr>),
    Not(Box<Expr>),
    Power(Box<[Expr; 2]>),
    /// One operator between each two operands.
    Arithmetic(Vec<Expr>, Vec<Operator>),
    /// `a < b <= c` compares each two neighbours.
    Comparison(Vec<Expr>, Vec<Relation>),
    /// `or` if `decisive` is true, else `and`: the first operand with that value decides.
    Logic {
        decisive: bool,
        operands: Vec<Expr>,
    },
    Call {
        function: String,
        arguments: Vec<Expr>,
        options: Vec<(String, Expr)>,
    },
    /// `sum(x for x = 1..3)`.
    Fold {
        function: String,
        body: Box<Expr>,
        domain: Domain,
    },
    /// `max(error for grid)`, over the rows of a table.
    Aggregate {
        function: String,
        body: Box<Expr>,
        table: String,
    },
    /// In the place of a text whose fault has been reported.
    Broken,
}

impl Expr {
    /// Whether it has such a name anywhere, even where a domain of its own binds that.
    pub(super) fn mentions(&self, is_wanted: &dyn Fn(&str) -> bool) -> bool {
        let within = |part: &Self| part.mentions(is_wanted);
        match &self.kind {
            Kind::Number(_) | Kind::Text(_) | Kind::Broken => false,
            Kind::Name(name) => is_wanted(name),
            Kind::Negate(part) | Kind::Not(part) | Kind::Aggregate { body: part, .. } => {
                within(part)
            }
            Kind::Power(operands) => operands.iter().any(within),
            Kind::Arithmetic(operands, _)
            | Kind::Comparison(operands, _)
            | Kind::Logic { operands, .. } => operands.iter().any(within),
            Kind::Call { arguments, options, .. } => {
                arguments.iter().chain(options.iter().map(|(_, value)| value)).any(within)
            }
            Kind::Fold { body, domain, .. } => {
                within(body) || domain.0.iter().flat_map(|it| it.values.expressions()).any(within)
            }
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub(crate) enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
}

#[derive(Debug, Clone, Copy)]
pub(crate) struct Relation {
    pub(crate) symbol: &'static str,
    pub(crate) holds: fn(Ordering) -> bool,
}

/// `m = 1..4, k = [1, 2, 5]`. The last variable runs fastest.
#[derive(Debug, Clone)]
pub(crate) struct Domain(pub(crate) Vec<Variable>);

#[derive(Debug, Clone)]
pub(crate) struct Variable {
    pub(crate) name: String,
    pub(crate) values: Values,
}

#[derive(Debug, Clone)]
pub(crate) enum Values {
    /// Both ends are included.
    Range(Box<[Expr; 2]>),
    List(Vec<Expr>),
}

impl Values {
    pub(crate) fn expressions(&self) -> &[Expr] {
        match self {
            Self::Range(ends) => &ends[..],
            Self::List(items) => items,
        }
    }
}
