//! Whether the browser really runs a page's scripts. Being installed is not enough: its sandbox may
//! be refused.

use tokio::time::Instant;
use url::Url;

use super::{Checked, Verdict, skipped};
use crate::profile::ANALYSIS;
use crate::reader::browser::{
    Browser, FileKind, FileLoader, LoadedFile, RenderError, RenderJob, Unavailable, find_chromium,
};
use crate::settings::Settings;

const PAGE: &str = "<body><script>document.body.innerHTML = '<p>' + 'The script has run. \
                    '.repeat(40) + '</p>'</script>";

struct NoNetwork;

impl FileLoader for NoNetwork {
    async fn get(&self, _: &Url, _: FileKind, _: Instant) -> Option<LoadedFile> {
        None
    }
}

pub async fn check(settings: &Settings) -> Checked {
    let program = match find_chromium(&settings.browser) {
        Ok(program) => program,
        Err(why @ Unavailable::TurnedOff) => return skipped(&why.to_string()),
        Err(why @ Unavailable::NotAtPath { .. }) => return Ok((Verdict::Problem, why.to_string())),
        Err(why) => {
            return Ok((
                Verdict::Warning,
                format!("script-only pages are skipped, since {why}"),
            ));
        }
    };
    let url = Url::parse("https://doctor.invalid/").expect("the address is valid");
    let job = RenderJob {
        url: &url,
        html: PAGE,
        user_agent: &settings.bot(&ANALYSIS).user_agent,
        deadline: None,
    };
    let browser = Browser::new(&settings.browser);
    let rendered = browser.render(job, &NoNetwork).await;
    Ok(match rendered {
        Ok(page) if page.html.contains("run. The script") => {
            (Verdict::Ok, format!("{} runs scripts", program.display()))
        }
        Err(why @ (RenderError::Unavailable(_) | RenderError::Page(_))) => {
            (Verdict::Problem, why.to_string())
        }
        Ok(_) | Err(RenderError::OutOfTime) => (
            Verdict::Problem,
            format!("{} did not run a test script", program.display()),
        ),
    })
}
