//! Arithmetic over named columns, as `fitness`, `objectives` and `descriptors` spell it.

use super::suggest;
use winnow::ascii::{float, multispace0};
use winnow::combinator::{Infix, Prefix, alt, delimited, expression, opt, peek, separated};
use winnow::error::ContextError;
use winnow::token::{one_of, take_while};
use winnow::{Parser, Result as Parsed};

/// The longest formula, in characters, and its deepest nesting of brackets.
const LENGTH_LIMIT: usize = 500;
const NESTING_LIMIT: usize = 20;

type Unary = fn(f64) -> f64;
type Binary = fn(f64, f64) -> f64;

/// All from `libm`, so that every platform gives the same bits.
const UNARY: [(&str, Unary); 11] = [
    ("abs", libm::fabs),
    ("sqrt", libm::sqrt),
    ("exp", libm::exp),
    ("log", libm::log),
    ("log10", libm::log10),
    ("sin", libm::sin),
    ("cos", libm::cos),
    ("tan", libm::tan),
    ("tanh", libm::tanh),
    ("floor", libm::floor),
    ("round", libm::round),
];
const BINARY: [(&str, Binary); 5] = [
    ("min", libm::fmin),
    ("max", libm::fmax),
    ("pow", libm::pow),
    ("hypot", libm::hypot),
    ("atan2", libm::atan2),
];

/// A formula whose names are all known.
#[derive(Clone, Debug)]
pub(crate) enum Formula {
    Number(f64),
    Column(usize),
    Unary(Unary, Box<Self>),
    Binary(Binary, Box<[Self; 2]>),
}

impl Formula {
    /// Reads a formula over `columns`, whose names it may spell in any letter case.
    pub fn parse(text: &str, columns: &[&str]) -> Result<Self, String> {
        let depths = text.chars().scan(0, |depth: &mut usize, letter| {
            *depth = (*depth + usize::from(letter == '(')).saturating_sub((letter == ')').into());
            Some(*depth)
        });
        if text.chars().count() > LENGTH_LIMIT || depths.max() > Some(NESTING_LIMIT) {
            return Err(format!(
                "a formula can have {LENGTH_LIMIT} characters, and brackets {NESTING_LIMIT} deep"
            ));
        }
        let syntax =
            arithmetic.parse(text).map_err(|error| match text[error.offset()..].trim() {
                "" => format!("`{text}` ends too soon"),
                rest if rest.starts_with(',') => {
                    format!("`{text}` has a stray comma; write decimals with a point")
                }
                rest => format!("`{text}` cannot be read from `{rest}` on"),
            })?;
        syntax.resolve(columns)
    }

    /// Its value for one row of the columns.
    pub fn value(&self, row: &[f64]) -> f64 {
        match self {
            Self::Number(number) => *number,
            Self::Column(index) => row[*index],
            Self::Unary(function, operand) => function(operand.value(row)),
            Self::Binary(function, pair) => function(pair[0].value(row), pair[1].value(row)),
        }
    }
}

/// A formula as it was typed.
enum Syntax {
    Number(f64),
    /// A column, or a function and its arguments.
    Name(String, Option<Vec<Self>>),
    Negation(Box<Self>),
    Operation(Binary, Box<[Self; 2]>),
}

impl Syntax {
    fn resolve(&self, columns: &[&str]) -> Result<Formula, String> {
        let one = |operand: &Self| operand.resolve(columns).map(Box::new);
        let two = |a: &Self, b: &Self| Ok::<_, String>(Box::new([*one(a)?, *one(b)?]));
        let (name, arguments) = match self {
            Self::Number(number) => return Ok(Formula::Number(*number)),
            Self::Negation(operand) => return Ok(Formula::Unary(|x| -x, one(operand)?)),
            Self::Operation(operator, pair) => {
                return Ok(Formula::Binary(*operator, two(&pair[0], &pair[1])?));
            }
            Self::Name(name, None) => return column(name, columns),
            Self::Name(name, Some(arguments)) => (name, arguments),
        };
        let unary = UNARY.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        let binary = BINARY.iter().find(|(known, _)| known.eq_ignore_ascii_case(name));
        match (unary, binary, &arguments[..]) {
            (Some((_, function)), _, [x]) => Ok(Formula::Unary(*function, one(x)?)),
            (_, Some((_, function)), [x, y]) => Ok(Formula::Binary(*function, two(x, y)?)),
            (Some(_), ..) => Err(format!("`{name}` takes one argument")),
            (_, Some(_), _) => Err(format!("`{name}` takes two arguments")),
            _ => {
                let known = [&UNARY.map(|it| it.0)[..], &BINARY.map(|it| it.0)].concat();
                Err(format!("unknown function `{name}`; the functions are {}", known.join(", ")))
            }
        }
    }
}

fn column(name: &str, columns: &[&str]) -> Result<Formula, String> {
    match columns.iter().position(|column| column.eq_ignore_ascii_case(name)) {
        Some(index) => Ok(Formula::Column(index)),
        None if name.eq_ignore_ascii_case("pi") => Ok(Formula::Number(std::f64::consts::PI)),
        None => {
            let hint = suggest(name, columns.iter().copied());
            let hint = if hint.ends_with('?') { &hint } else { "." };
            Err(format!("unknown measure `{name}`{hint} The measures are {}", columns.join(", ")))
        }
    }
}

/// The usual precedence: `-x^2` is `-(x^2)`, and `2^3^2` is `2^9`. A comparison gives 1 or 0.
fn arithmetic(input: &mut &str) -> Parsed<Syntax> {
    macro_rules! infix {
        ($side:ident, $power:literal, $function:expr) => {
            Infix::$side($power, |_, a, b| Ok(Syntax::Operation($function, Box::new([a, b]))))
        };
    }
    let operator = |input: &mut &str| {
        Ok(
            match spaced(alt(["**", "<=", ">=", "<", ">", "+", "-", "*", "/", "^"]))
                .parse_next(input)?
            {
                "<" => infix!(Neither, 1, |a, b| f64::from(a < b)),
                "<=" => infix!(Neither, 1, |a, b| f64::from(a <= b)),
                ">" => infix!(Neither, 1, |a, b| f64::from(a > b)),
                ">=" => infix!(Neither, 1, |a, b| f64::from(a >= b)),
                "+" => infix!(Left, 3, |a, b| a + b),
                "-" => infix!(Left, 3, |a, b| a - b),
                "*" => infix!(Left, 5, |a, b| a * b),
                "/" => infix!(Left, 5, |a, b| a / b),
                _ => infix!(Right, 9, libm::pow),
            },
        )
    };
    let sign = spaced(one_of(['-', '+'])).map(|sign| match sign {
        '-' => Prefix(7, |_, operand| Ok(Syntax::Negation(Box::new(operand)))),
        _ => Prefix(7, |_, operand| Ok(operand)),
    });
    expression(spaced(operand)).prefix(sign).infix(operator).parse_next(input)
}

fn operand(input: &mut &str) -> Parsed<Syntax> {
    // Without the look ahead, `float` would take the start of a name such as `influence`.
    let number = (peek(one_of(('0'..='9', '.'))), float).map(|(_, number)| Syntax::Number(number));
    let name = take_while(1.., |letter: char| letter.is_alphanumeric() || letter == '_');
    let arguments = delimited((multispace0, '('), separated(1.., arithmetic, ','), ')');
    let named = (name, opt(arguments))
        .map(|(name, arguments): (&str, _)| Syntax::Name(name.to_owned(), arguments));
    alt((number, named, delimited('(', arithmetic, ')'))).parse_next(input)
}

fn spaced<'a, T>(
    parser: impl Parser<&'a str, T, ContextError>,
) -> impl Parser<&'a str, T, ContextError> {
    delimited(multispace0, parser, multispace0)
}

#[cfg(test)]
mod tests {
    use super::*;
    use morphevo_engine::Random;

    fn value(text: &str) -> Result<f64, String> {
        Ok(Formula::parse(text, &["end_x", "info"])?.value(&[3.0, 4.0]))
    }

    #[test]
    fn precedence_is_that_of_mathematics() {
        for (text, expected) in [
            ("1 + 2 * end_x - 1/2", 6.5),
            ("8 / 4 / 2 - 1 - 1", -1.0),
            ("-end_x^2", -9.0),
            ("2 ** 3 ^ 2", 512.0),
            ("2^-1 * -info", -2.0),
            (" HYPOT ( End_X,info ) * (+1e1 + .5)\n", 52.5),
            ("info * (end_x + 1 >= info) + (end_x < 3)", 4.0),
            ("max(cos(pi), -abs(-2))", -1.0),
        ] {
            assert_eq!(value(text), Ok(expected), "{text}");
        }
    }

    #[test]
    fn a_fault_is_named() {
        for (text, expected) in [
            ("end_z", "did you mean `end_x`? The measures are end_x, info"),
            ("0,5 * info", "decimals with a point"),
            ("2 info", "from `info` on"),
            ("1 < info < 5", "from `< 5` on"),
            ("", "ends too soon"),
            ("ln(2)", "the functions are abs"),
            ("sqrt(0,5)", "takes one argument"),
            (&"(".repeat(21), "20 deep"),
            (&"-".repeat(501), "500 characters"),
        ] {
            assert!(value(text).unwrap_err().contains(expected), "{text}: {:?}", value(text));
        }
        assert_eq!(value(&format!("{}1", "-".repeat(499))), Ok(-1.0));
    }

    #[test]
    fn no_jumble_of_tokens_panics() {
        let tokens = ["(", ")", "min(", "info", "1", "e", ".", ",", "-", "^", "<", " ", "é"];
        let jumble = |case| {
            let mut random = Random::stream(1, "jumble", 0, case);
            (0..random.index(9)).map(|_| tokens[random.index(tokens.len())]).collect::<String>()
        };
        let sound = (0..5000).filter(|&case| value(&jumble(case)).is_ok()).count();
        assert!((50..2500).contains(&sound), "{sound}");
    }
}
