//! Identifiers for the variables of one generated function.

use std::collections::HashSet;

use crate::lower::Variable;
use crate::names::snake_case;

/// A different identifier for each variable. `escape` moves a name out of the language's way.
pub(super) fn identifiers(variables: &[Variable], escape: impl Fn(&str) -> String) -> Vec<String> {
    let mut taken = HashSet::new();
    let identifier = |variable: &Variable| {
        let stem = escape(&snake_case(&variable.name).replace('[', "_").replace(']', ""));
        let mut identifier = stem.clone();
        for number in 2.. {
            if taken.insert(identifier.clone()) {
                break;
            }
            identifier = format!("{stem}{number}");
        }
        identifier
    };
    variables.iter().map(identifier).collect()
}
