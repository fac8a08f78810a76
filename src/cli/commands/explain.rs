//! `snake-lsp explain`.

use super::CommandResult;
use crate::cli::console::Console;
use crate::diagnostic::{Code, truncate_and_quote_text};

pub fn run_explain(name: Option<&str>, console: &mut Console) -> CommandResult {
    let Some(name) = name else {
        console.print_stdout(format_diagnostic_rule_list());
        return Ok(());
    };
    let Some(code) = Code::from_name(name) else {
        return Err(format!(
            "there is no rule {}; `snake-lsp explain` lists the rules",
            truncate_and_quote_text(name)
        ));
    };
    console.print_stdout(code.format_rule_documentation());
    Ok(())
}

fn format_diagnostic_rule_list() -> String {
    let mut list = String::new();
    for codes in Code::ALL.chunk_by(|left, right| {
        left.group().describe_severity() == right.group().describe_severity()
    }) {
        list += &format!("Level: {}\n", codes[0].group().describe_severity());
        list.extend(codes.iter().map(|code| format!("  {code:20}{}\n", code.rule().summary)));
        list.push('\n');
    }
    list + "`snake-lsp explain CODE` shows a rule's page.\n"
}
