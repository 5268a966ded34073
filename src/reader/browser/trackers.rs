//! Analytics and advertising. They add no text, each would cost a turn, and a bot must not count as
//! a visitor.

use url::Url;

use crate::site::{Host, Site};

/// Domains, with their subdomains, that serve measurement, advertising, session recording or
/// consent prompts.
const DOMAINS: &str = "
    2mdn.net addthis.com adform.net adnxs.com adobedtm.com adroll.com ads-twitter.com
    adsafeprotected.com adsrvr.org adthrive.com amazon-adsystem.com amplitude.com
    analytics.ahrefs.com analytics.google.com analytics.tiktok.com bat.bing.com
    browser.sentry-cdn.com buysellads.com carbonads.com casalemedia.com cdn.segment.com
    chartbeat.com clarity.ms cloudflareinsights.com connect.facebook.net consensu.org
    cookiebot.com cookielaw.org crazyegg.com criteo.com criteo.net datadoghq-browser-agent.com
    demdex.net doubleclick.net doubleverify.com ezojs.com fullstory.com
    fundingchoicesmessages.google.com google-analytics.com googleadservices.com googleoptimize.com
    googlesyndication.com googletagmanager.com googletagservices.com heapanalytics.com histats.com
    hm.baidu.com hotjar.com hs-analytics.net hs-scripts.com hsadspixel.net i.posthog.com
    ingest.sentry.io js-agent.newrelic.com js.sentry-cdn.com lr-ingest.io luckyorange.com
    matomo.cloud mc.yandex.com mc.yandex.ru media.net mediavine.com mgid.com mixpanel.com
    moatads.com mouseflow.com munchkin.marketo.net mxpnl.com nr-data.net omtrdc.net openx.net
    outbrain.com parsely.com plausible.io privacy-center.org pubmatic.com quantserve.com
    rubiconproject.com sc-static.net scorecardresearch.com segment.io sharethis.com
    simpleanalyticscdn.com smartadserver.com smartlook.com snap.licdn.com statcounter.com
    stats.wp.com taboola.com teads.tv tiqcdn.com umami.is usefathom.com usercentrics.eu
    vercel-insights.com vercel-scripts.com";

/// How the paths of such services end where a site serves them from its own host.
const PATH_ENDS: [&str; 11] = [
    "/_vercel/insights/script.js",
    "/_vercel/speed-insights/script.js",
    "/adsbygoogle.js",
    "/fbevents.js",
    "/g/collect",
    "/gtag/js",
    "/gtm.js",
    "/matomo.js",
    "/matomo.php",
    "/piwik.js",
    "/piwik.php",
];

/// A bot detector's script. Running one would be a step towards solving its challenge.
const CHALLENGE_PATH: &str = "/cdn-cgi/challenge-platform/";

/// Whether a file that `page` asks for serves only measurement, advertising or a challenge.
pub fn is_tracker(url: &Url, page: &Url) -> bool {
    let host = Host::of(url);
    // A vendor's own pages need the vendor's own scripts.
    let is_vendor = host.site() != Site::of(page)
        && DOMAINS
            .split_whitespace()
            .any(|domain| host.is_within(domain));
    is_vendor
        || url.path().starts_with(CHALLENGE_PATH)
        || PATH_ENDS.iter().any(|end| url.path().ends_with(end))
}
