//! The page holds its data and its script, and no name can break out of it.

use super::profile;
use crate::content::opened;

#[test]
fn the_page_needs_nothing_else_and_names_stay_text() {
    let found = profile(&opened("</script>\u{1b}{data}").capture);
    let page = found.report("a<b\u{202e}", &["a note\u{7}".to_owned()], None);
    assert_eq!(page.matches("</script>").count(), 2);
    assert!(page.contains(r"a\u003cb") && page.contains("a note") && page.contains("{data}"));
    assert!(
        !page.contains(r#"note\u0007"#) && !page.contains(r">\u001b") && !page.contains('\u{202e}')
    );
    assert!(
        page.contains("function ") && !page.contains("\nimport ") && !page.contains("/* style */")
    );
}
