use zed_extension_api::{register_extension, Command, Extension, LanguageServerId, Result, Worktree};

struct Jidoka;

impl Extension for Jidoka {
    fn new() -> Self {
        Jidoka
    }

    fn language_server_command(&mut self, _: &LanguageServerId, worktree: &Worktree) -> Result<Command> {
        let command = worktree.which("jidoka").ok_or("jidoka is not on the PATH")?;
        Ok(Command { command, args: vec!["lsp".into()], env: worktree.shell_env() })
    }
}

register_extension!(Jidoka);
