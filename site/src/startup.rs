//! Makes the page ready: loads `site.toml`, and warms the code up.

use firstfault_protocol::{Failure, LoadSite};
use leptos::prelude::*;

use crate::session::Session;
use crate::{host, rehearsal, worker};

pub async fn run(session: Session) {
    load_site(session).await;
    // A rehearsal would only delay someone who is waiting already.
    if session.pending().is_none() {
        rehearsal::run(session).await;
    }
    session.become_ready();
    host::keep_offline();
}

async fn load_site(session: Session) {
    let toml = match host::site_toml().await {
        Ok(toml) => toml.as_string().unwrap_or_default(),
        Err(error) => {
            let why = host::describe(error);
            let alert =
                format!("site.toml could not be loaded ({why}). Carrying on with the built-in rules.");
            session.site_alert.set(Some(alert));
            String::new()
        }
    };
    match worker::call(LoadSite { toml: toml.clone() }).await {
        Ok(site) => session.site.set(site),
        // The session tells of that by itself.
        Err(Failure::Died(_)) => {}
        Err(failure) => session.site_alert.set(Some(failure.to_string())),
    }
    session.site_failed.set(session.site_alert.with_untracked(Option::is_some));
    worker::remember_site(toml);
}
