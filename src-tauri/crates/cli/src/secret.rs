//! `rowmill secret`.

use clap::Subcommand;
use rowmill_engine::{Engine, NamedSecret, Result};

use crate::print;
use crate::provider::read_key;

#[derive(Subcommand)]
pub enum Action {
    /// Add a secret, or replace the one of that name. Its value is read from standard input, and kept in the keychain
    #[command(visible_alias = "set")]
    Add {
        name: String,
        /// A host that it may be sent to, such as api.example.com or *.example.com
        #[arg(long = "host", value_name = "HOST", required = true)]
        hosts: Vec<String>,
        /// Take the value from this environment variable at each run
        #[arg(long, alias = "key-env", value_name = "VAR")]
        env: Option<String>,
    },
    /// List the secrets, without their values
    List,
    /// Remove a secret, and its value from the keychain
    Remove { name: String },
}

pub async fn manage(engine: &Engine, action: Option<Action>, json: bool) -> Result<()> {
    match action.unwrap_or(Action::List) {
        Action::Add { name, hosts, env } => {
            let value = env.is_none().then(read_key).transpose()?;
            engine.save_secret(NamedSecret { name: name.clone(), hosts, variable: env }, value).await?;
            print::message(format!("Saved. A request refers to it as {{{{ secrets.{name} }}}}."));
        }
        Action::Remove { name } => engine.delete_secret(&name).await?,
        Action::List if json => print::json(&engine.secrets()?),
        Action::List => {
            let row = |NamedSecret { name, hosts, variable }| {
                [name, variable.map_or("keychain".to_owned(), |name| format!("${name}")), hosts.join(", ")]
            };
            print::aligned(["NAME", "VALUE", "HOSTS"], engine.secrets()?.into_iter().map(row));
        }
    }
    Ok(())
}
