//! `provider`.

use std::io::{self, IsTerminal};

use rowmill_engine::{Engine, Error, KeySource, Provider, ProviderEntry, Result, Secret};

use crate::arguments::{NewProvider, ProviderAction};
use crate::print;

pub async fn manage(engine: &Engine, action: Option<ProviderAction>, json: bool) -> Result<()> {
    match action.unwrap_or(ProviderAction::List) {
        ProviderAction::Add(new) => add(engine, new).await?,
        ProviderAction::Default { name } => engine.set_default_provider(&name)?,
        ProviderAction::Remove { name } => engine.delete_provider(&name).await?,
        ProviderAction::RefreshPrices => {
            engine.refresh_prices().await.map(|_| print::message("The prices are up to date."))?
        }
        ProviderAction::Find if json => print::json(&engine.find_local_servers().await),
        ProviderAction::Find => offer(engine.find_local_servers().await),
        ProviderAction::List if json => print::json(&engine.providers()?),
        ProviderAction::List => list(engine.providers()?),
        ProviderAction::Models { name } => match engine.list_models(engine.provider(&name)?, None).await? {
            models if json => print::json(&models),
            models => print::aligned(
                ["MODEL", "PER MILLION TOKENS"],
                models.into_iter().map(|model| [model.id, print::price(model.price)]),
            ),
        },
    }
    Ok(())
}

async fn add(engine: &Engine, new: NewProvider) -> Result<()> {
    let NewProvider { name, kind, model, base_url, key_env, key_stdin, price, concurrency } = new;
    let base_url = base_url.or(kind.default_base_url().map(str::to_owned));
    let base_url =
        base_url.ok_or_else(|| Error::Refused(format!("A provider of kind {} needs --base-url.", kind.name())))?;
    let secret = key_stdin.then(read_key).transpose()?;
    let key =
        key_env.map_or(if key_stdin { KeySource::Keychain } else { KeySource::None }, |name| KeySource::Env { name });
    engine
        .save_provider(Provider { name: name.clone(), kind, base_url, model, key, price, concurrency }, secret)
        .await?;
    print::message(format!("Saved {name}. To test it: rowmill provider test {name}"));
    Ok(())
}

pub fn read_key() -> Result<Secret> {
    let key = if io::stdin().is_terminal() {
        print::message("Paste the key, which will not be shown, and press Enter.");
        console::Term::stderr().read_secure_line()
    } else {
        io::read_to_string(io::stdin())
    };
    let key = key.ok().filter(|key| !key.trim().is_empty());
    key.map(|key| Secret::new(&key)).ok_or_else(|| Error::Refused("No key came on standard input.".to_owned()))
}

fn offer(servers: Vec<Provider>) {
    if servers.is_empty() {
        print::message("No Ollama or LM Studio with a model is running on this computer.");
    }
    for Provider { name, kind, base_url, model, .. } in servers {
        print::line(format!(
            "rowmill provider add {name} --kind {} --base-url {base_url} --model {model}",
            kind.name()
        ));
    }
}

fn list(providers: Vec<ProviderEntry>) {
    if providers.is_empty() {
        return print::message("No provider is connected. Add one with rowmill provider add.");
    }
    let row = |ProviderEntry { provider, is_default, effective_price, .. }| {
        let key = match provider.key {
            KeySource::None => "none".to_owned(),
            KeySource::Keychain => "keychain".to_owned(),
            KeySource::Env { name } => format!("${name}"),
        };
        let name = provider.name + if is_default { " (default)" } else { "" };
        [name, provider.kind.name().to_owned(), provider.model, print::price(effective_price), key, provider.base_url]
    };
    print::aligned(["NAME", "KIND", "MODEL", "PER MILLION TOKENS", "KEY", "BASE URL"], providers.into_iter().map(row));
}
