//! Formats generated code, so that the emitters need not think about brackets or line breaks.

use syn::visit_mut::{self, VisitMut};

struct Tidy {
    has_features: bool,
}

impl VisitMut for Tidy {
    /// A crate gets a warning for each feature that it names and does not have.
    fn visit_attributes_mut(&mut self, attributes: &mut Vec<syn::Attribute>) {
        attributes.retain(|attribute| self.has_features || !attribute.path().is_ident("cfg_attr"));
    }

    /// The emitters bracket every operation. The printer puts back the brackets that are needed.
    fn visit_expr_mut(&mut self, expr: &mut syn::Expr) {
        while let syn::Expr::Paren(bracketed) = expr {
            *expr = std::mem::replace(&mut *bracketed.expr, syn::Expr::PLACEHOLDER);
        }
        visit_mut::visit_expr_mut(self, expr);
    }
}

pub(super) fn items(code: &str, has_features: bool) -> Result<String, String> {
    let mut file = syn::parse_file(code).map_err(|e| format!("generated code is not Rust: {e}"))?;
    Tidy { has_features }.visit_file_mut(&mut file);
    let print = |item: syn::Item| {
        let is_function = matches!(item, syn::Item::Fn(_));
        let text =
            prettyplease::unparse(&syn::File { shebang: None, attrs: vec![], items: vec![item] });
        // The printer keeps only doc comments, so comments on statements travel as those.
        format!("\n{}", if is_function { text.replace("\n    ///", "\n    //") } else { text })
    };
    Ok(file.items.into_iter().map(print).collect())
}

/// A schema's comment as doc comment lines.
pub(super) fn doc(comment: &str) -> String {
    const WIDTH: usize = 92;
    let mut lines: Vec<String> = Vec::new();
    for word in comment.split_whitespace() {
        match lines.last_mut().filter(|line| line.len() + word.len() < WIDTH) {
            Some(line) => *line += &format!(" {word}"),
            None => lines.push(word.to_owned()),
        }
    }
    // A fence would turn the comment into a test that rustdoc runs.
    lines
        .iter()
        .map(|line| format!("/// {}\n", line.replace("```", "`").replace("~~~", "~")))
        .collect()
}
